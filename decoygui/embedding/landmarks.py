"""Maps that are fitted on a sample of decoys, and place any other by its nearest landmarks."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.embedding.embedder import Embedder
from decoygui.embedding.map_settings import LandmarkSettings
from decoygui.embedding.pca import PCA
from decoygui.embedding.preparation import Deviations, Prepared
from decoygui.embedding.split import Split
from decoygui.jobs.job import Job

_CHUNK_PAIRS = 5_000_000  # distances worked out between two looks at Cancel


def sample_rows(count: int, most: int, seed: int) -> Ints:
    return np.sort(np.random.default_rng(seed).permutation(count)[:most])


def all_training(count: int) -> Split:
    """A map has no test error to report, so it holds no decoys out."""
    rows = np.arange(count)
    return Split(rows, rows[:0], rows[:0])


class LandmarkMap(LandmarkSettings, Embedder):
    """It works on the codes of another embedder, which has already dealt with missing residues."""

    title: ClassVar[str]
    inputs: ClassVar[int]  # principal components, where no other source is given
    default_landmarks: ClassVar[int]

    def _fit(self, prepared: Prepared, job: Job) -> None:
        everything = replace(prepared, split=all_training(len(prepared.deviations)))
        source = PCA(max(self.inputs, self.latent), self.seed).fit_prepared(everything, job)
        self.fit_over(source, prepared.deviations, job)

    def fit_over(self, source: Embedder, deviations: Deviations, job: Job) -> Self:
        """Map the codes that a trained embedder gives to deviations in its frame."""
        self.check()
        rows = sample_rows(len(deviations), self.landmarks or self.default_landmarks, self.seed)
        self.landmarks_ = source.encode(deviations.take(rows), job).astype(np.float64)
        self._lay_out(job)
        self.source_, self.frame_ = source, source.frame
        return self

    def encode(self, deviations: Deviations, job: Job) -> Floats:
        inputs = self.source_.encode(deviations, job)
        codes = np.empty((len(inputs), self.latent), np.float32)
        job.stage(f"Placing models in the {self.title} map", len(inputs))
        for rows in self._chunks(len(inputs), job):
            codes[rows] = self._place(inputs[rows])
        return codes

    def _chunks(self, count: int, job: Job) -> Iterator[slice]:
        size = _CHUNK_PAIRS // len(self.landmarks_)
        for start in range(0, count, size):
            yield slice(start, start + size)
            job.advance(min(size, count - start))

    def _nearest(self, inputs: Floats, count: int) -> tuple[Floats, Ints]:
        """(inputs, count) distances to the nearest landmarks, and which those are."""
        from sklearn.neighbors import NearestNeighbors

        count = min(count, len(self.landmarks_))
        index = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(self.landmarks_)
        distances, nearest = index.kneighbors(inputs.astype(np.float64))
        return distances, nearest

    def _links(self, count: int, job: Job) -> tuple[Floats, Ints]:
        """Like `_nearest`, from each landmark to the others."""
        size = len(self.landmarks_)
        job.stage("Finding neighbours", size)
        parts = [
            self._nearest(self.landmarks_[rows], count + 1) for rows in self._chunks(size, job)
        ]
        distances, nearest = map(np.concatenate, zip(*parts, strict=True))
        others = nearest != np.arange(size)[:, None]
        others[others.all(axis=1), 0] = False  # a landmark that its own copies crowded out
        return distances[others].reshape(size, -1), nearest[others].reshape(size, -1)

    @abstractmethod
    def _lay_out(self, job: Job) -> None:
        """Give the landmarks their places."""

    @abstractmethod
    def _place(self, inputs: Floats) -> Floats:
        """(inputs, latent) codes for codes of the source."""
