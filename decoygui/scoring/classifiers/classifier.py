"""What DL-Pro, the SVM and the feed-forward network share: all but the classifier itself."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.columns import Better, Column, Role
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.pool import Pool
from decoygui.scoring.classifiers.examples import Examples, examples_of
from decoygui.scoring.classifiers.handedness import handedness
from decoygui.scoring.classifiers.network import sigmoid
from decoygui.scoring.classifiers.settings import WindowSettings
from decoygui.scoring.classifiers.windows import ENTRIES_AT_ONCE, FEWEST_RESIDUES, windows_of
from decoygui.scoring.learner import CannotLearn, Learner
from decoygui.scoring.scorer import Scores

MOST_VALUES = 5_000_000  # windows x features, for PCA and for pretraining
_LEAST_SPREAD = 1e-3  # a feature that hardly varies in training must not be blown up


class WindowClassifier(WindowSettings, Learner):
    """Windows of the distance matrix are normalised, reduced by PCA, and classified together."""

    column: ClassVar[str]
    origin: ClassVar[str]

    mean_: Floats  # (features,)
    projection_: Floats  # (features, components); it also divides by each feature's spread

    @abstractmethod
    def _learn(self, examples: Examples, sample: Floats, job: Job) -> None:
        """`sample` is (windows, components), drawn from labelled and unlabelled models alike."""

    @abstractmethod
    def _log_odds(self, inputs: Floats, counts: Ints) -> Floats:
        """(models,) for good against bad, from (windows, components)."""

    def _unlabelled_windows(self, pools: Sequence[Pool], job: Job) -> list[Floats]:
        return []

    def _fit(self, pools: Sequence[Pool], job: Job) -> None:
        examples = examples_of([pool for pool in pools if self.label in pool.columns], self, job)
        windows = np.concatenate([examples.inputs, *self._unlabelled_windows(pools, job)])
        most = max(MOST_VALUES // windows.shape[1], 2000)
        sample = windows[np.random.default_rng(self.seed).permutation(len(windows))[:most]]
        job.stage("Finding principal components")
        self._fit_projection(sample)
        inputs = self._project(examples.inputs)
        self._learn(replace(examples, inputs=inputs), self._project(sample), job)

    def _fit_projection(self, windows: Floats) -> None:
        known = np.ma.masked_invalid(windows)
        self.mean_ = known.mean(axis=0).filled(0).astype(np.float32)
        spreads = known.std(axis=0).filled(1).clip(_LEAST_SPREAD).astype(np.float32)
        standard = np.nan_to_num((windows - self.mean_) / spreads)
        # The eigenvectors come from the smaller of the two Gram matrices.
        wide = standard.shape[1] > len(standard)
        gram = standard @ standard.T if wide else standard.T @ standard
        values, vectors = np.linalg.eigh(gram)
        values, vectors = values[::-1], vectors[:, ::-1]
        if not values[0] > 0:
            raise CannotLearn("The training models all have one shape. Check their files.")
        values = values[values > 1e-6 * values[0]]
        count = 1 + np.searchsorted(np.cumsum(values)[:-1], self.variance * values.sum())
        values, vectors = values[:count], vectors[:, :count]
        axes = standard.T @ vectors / np.sqrt(values) if wide else vectors
        # One scale for all, to a mean variance of 1: whitening would give noise an equal say.
        scale = np.sqrt(values.mean() / len(standard))
        self.projection_ = (axes / spreads[:, None] / scale).astype(np.float32)

    def _project(self, windows: Floats) -> Floats:
        """A missing distance takes its mean in training."""
        centred = windows - self.mean_
        centred[np.isnan(centred)] = 0
        return centred @ self.projection_

    def _predict(self, pool: Pool, job: Job) -> Scores:
        chances, hands = np.full((2, len(pool)), np.nan, np.float32)

        def work(rows: slice) -> None:
            ca, mask = pool.ca[rows], pool.mask[rows]
            windows, counts = windows_of(pool.residues, ca, mask, self)
            odds = self._log_odds(self._project(windows), counts[counts > 0])
            chances[rows][counts > 0] = sigmoid(odds.astype(float))
            hands[rows] = handedness(pool.residues, ca, mask)

        job.stage("Classifying distance matrices", len(pool))
        chunk = ENTRIES_AT_ONCE // max(len(pool.residues), self.width) ** 2
        spread(work, len(pool), min(max(chunk, 1), 128), job)
        # Rounding depends on a model's place in its chunk, and a copy must not pass its original.
        chances[:] = chances[pool.first_copy]
        if self.mode == "chain":
            chances *= self._allowance(pool.mask.mean(axis=1))
        chances *= hands > 0
        reasons = np.full(len(pool), "", object)
        reasons[hands <= 0] = "Its chain is broken, or twists the wrong way, like a mirror image."
        reasons[np.isnan(chances)] = f"It has fewer than {FEWEST_RESIDUES} residues in a row."
        columns = [Column(self.column, chances, Role.SCORE, Better.HIGHER, origin=self.origin)]
        if (reasons != "").any():
            origin = f"Why {self.column} is empty or zero."
            columns.append(Column(f"{self.column}_reason", reasons, Role.DETAIL, origin=origin))
        return Scores(chances, columns, np.where(np.isnan(chances), np.nan, chances >= 0.5))

    def _allowance(self, coverage: Floats) -> Floats:
        """GDT_TS cannot pass the share of the target that a model covers, however well it does."""
        return np.interp(coverage, [0, self.good, (1 + self.good) / 2], [0, 0.5, 1])
