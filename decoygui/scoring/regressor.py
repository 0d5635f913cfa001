"""Predicting each decoy's RMSD to the native from where it lies in a map of its pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.columns import Better, Column, Role
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.residues import Residues
from decoygui.scoring.learner import CannotLearn, Learner
from decoygui.scoring.regression import fit_regression, regress
from decoygui.scoring.regressor_features import Features, features_of, peers_of
from decoygui.scoring.regressor_settings import RegressorSettings
from decoygui.scoring.scorer import Scorer, Scores

SHIPPED = Path(__file__).parents[1] / "resources" / "regressor.scorer"

_FEWEST_LABELS = 10
_COMPLETE = 0.8  # a shorter model's RMSD is low for the wrong reason, so it teaches nothing
_CAP_PERCENTILE = 95
_RIDGE, _POOL_RIDGE = 0.01, 4.0


@dataclass(frozen=True, eq=False)
class Example:
    """A labelled pool as a regressor sees it."""

    features: Features
    rmsd: Floats  # (decoys,) angstroms; NaN where unlabelled

    @property
    def usable(self) -> Bools:
        return np.isfinite(self.rmsd) & (self.features.completeness >= _COMPLETE)


def difficulty_of(pool: Pool) -> str:
    """The paper's three levels, by the pool's lowest RMSD."""
    lowest = np.nanmin(pool["rmsd"])
    return "easy" if lowest < 0.7 else "medium" if lowest < 2.0 else "hard"


@dataclass
class Regressor(RegressorSettings, Learner):
    """It learns RMSD divided by one cap, and each pool weighs the same.

    Given labels in one pool only, it also learns where that protein's good models lie. It then
    keeps that pool's peers, to place later decoys of the protein in the same map.
    """

    label = "rmsd"

    def _fit(self, pools: Sequence[Pool], job: Job) -> None:
        chosen = self._labelled(pools)
        job.stage("Mapping the pools", len(chosen))
        examples = []
        for pool in chosen:
            examples.append(self.example(pool, job))
            job.advance()
        self.learn(examples)
        self.own_sequence_ = chosen[0].residues.sequence if len(chosen) == 1 else None
        if len(chosen) == 1:
            peers, features = peers_of(chosen[0], self), examples[0].features
            self.peer_ca_, self.peer_mask_ = peers.ca, peers.mask
            self.peer_codes_ = features.peer_codes
            self.own_fit_ = self._solve(examples, [self._inputs(features, own=True)])

    def _labelled(self, pools: Sequence[Pool]) -> list[Pool]:
        labelled = [p for p in pools if self.label in p.columns and np.isfinite(p["rmsd"]).any()]
        if not labelled:
            raise CannotLearn(
                "No model has an RMSD. Give a native, or a table with an rmsd column."
            )
        chosen = [pool for pool in labelled if self.difficulty in ("combined", difficulty_of(pool))]
        if not chosen:
            present = " and ".join(sorted({difficulty_of(pool) for pool in labelled}))
            raise CannotLearn(
                f"No pool is {self.difficulty}: these are {present}. Choose another difficulty."
            )
        return chosen

    def example(self, pool: Pool, job: Job) -> Example:
        """It depends only on the map's settings, so regressors that share those can share it."""
        return Example(features_of(pool, peers_of(pool, self), self, job), pool[self.label])

    def learn(self, examples: Sequence[Example]) -> Self:
        """Fit what holds for any protein."""
        rmsd = np.concatenate([each.rmsd[each.usable] for each in examples])
        if (count := len(np.unique(rmsd))) < _FEWEST_LABELS:  # copies of a model teach nothing
            raise CannotLearn(
                f"It takes {_FEWEST_LABELS} complete models with different RMSDs, and there are "
                f"{count}. Label more models, or add pools."
            )
        self.cap_ = self.cap or max(float(np.percentile(rmsd, _CAP_PERCENTILE)), 0.1)
        self.fit_ = self._solve(examples, [self._inputs(each.features) for each in examples])
        return self

    def scaled(self, rmsd: Floats) -> Floats:
        scaled: Floats = np.minimum(rmsd / self.cap_, 1)
        return scaled

    def estimate(self, features: Features, own: bool = False) -> Floats:
        """(decoys,) scaled RMSD."""
        fitted = self.own_fit_ if own else self.fit_
        return regress(fitted, self._inputs(features, own), self.regression == "perceptron")

    def _inputs(self, features: Features, own: bool = False) -> Floats:
        if self.features == "codes":
            return features.codes
        return np.column_stack([features.shared, features.codes]) if own else features.shared

    def _solve(self, examples: Sequence[Example], inputs: Sequence[Floats]) -> Floats:
        counts = np.array([each.usable.sum() for each in examples])
        usable = np.concatenate([each.usable for each in examples])
        rmsd = np.concatenate([each.rmsd for each in examples])[usable]
        weights = 1 / np.repeat(counts, counts)
        # A feature of the whole pool has been seen once a pool, not once a decoy: with few pools
        # it would fit their accidents.
        of_pools = ~np.any([np.ptp(each, axis=0) > 0 for each in inputs], axis=0)
        ridges = _RIDGE + of_pools * _POOL_RIDGE / len(examples)
        features, sigmoid = np.concatenate(inputs)[usable], self.regression == "perceptron"
        return fit_regression(features, self.scaled(rmsd), weights, ridges, sigmoid)

    def _predict(self, pool: Pool, job: Job) -> Scores:
        own = pool.residues.sequence == self.own_sequence_
        peers = self._own_peers(pool.residues) if own else peers_of(pool, self)
        job.stage("Mapping the pool")
        features = features_of(pool, peers, self, job)
        return self.scores(features.turned_to(self.peer_codes_) if own else features, own)

    def scores(self, features: Features, own: bool = False) -> Scores:
        """The residues that a model lacks count as being at the cap, or no better than the rest."""
        scaled = self.estimate(features, own)
        origin = f"The RMSD to the native that the regressor expects, up to {self.cap_:.3g} Å."
        rmsd = np.clip(scaled, 0, 1) * self.cap_
        column = Column("predicted_rmsd", rmsd, Role.SCORE, Better.LOWER, "Å", origin)
        return Scores(np.minimum(1 - scaled, (1 - scaled) * features.completeness), [column])

    def _own_peers(self, residues: Residues) -> Pool:
        names = np.arange(len(self.peer_ca_)).astype(str).astype(object)
        return Pool("The regressor's own pool", residues, names, self.peer_ca_, self.peer_mask_)


def shipped_regressor() -> Scorer:
    """Rebuilt by ``python -m training.regressor``."""
    from decoygui.scoring.fitted import open_scorer

    return open_scorer(SHIPPED)
