"""The face that every way of making a space shares."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np

from decoygui.arrays import Floats
from decoygui.embedding.preparation import Deviations, Frame, Prepared, chunk_for, prepare
from decoygui.embedding.settings import SpaceSettings
from decoygui.embedding.split import FEWEST_TO_SPLIT, require_decoys
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.problems import Problem


class NotTrained(Problem):
    pass


class NothingToPlace(Problem):
    pass


class Embedder(SpaceSettings, ABC):
    """The constructor only stores settings, `fit` learns, and what was learned ends in ``_``."""

    fewest_decoys: ClassVar[int] = FEWEST_TO_SPLIT
    frame_: Frame

    def fit(self, pool: Pool, job: Job | None = None) -> Self:
        job = job or Job()
        return self.fit_prepared(self.prepare(pool, job), job)

    def prepare(self, pool: Pool, job: Job) -> Prepared:
        self.check()
        require_decoys(pool, self.fewest_decoys)
        return prepare(pool, self.seed, job)

    def fit_prepared(self, prepared: Prepared, job: Job) -> Self:
        self.check()
        self._fit(prepared, job)
        self.frame_ = prepared.frame
        return self

    def fit_transform(self, pool: Pool, job: Job | None = None) -> Floats:
        job = job or Job()
        prepared = self.prepare(pool, job)
        return self.fit_prepared(prepared, job).encode(prepared.deviations, job)

    def transform(self, pool: Pool, job: Job | None = None) -> Floats:
        """(decoys, latent) codes, for the pool that was fitted or other decoys of its protein."""
        job = job or Job()
        return self.encode(self.frame.deviations(pool, job), job)

    def place_native(self, pool: Pool, job: Job | None = None) -> Floats:
        """(latent,) where the pool's native lies."""
        if (native := pool.native) is None:
            raise NothingToPlace(f"{pool.name} has no native to place. Give it one first.")
        names = np.array([native.name], object)
        alone = Pool(pool.name, pool.residues, names, native.ca[None], native.mask[None])
        code: Floats = self.transform(alone, job)[0]
        return code

    @property
    def frame(self) -> Frame:
        if not hasattr(self, "frame_"):
            raise NotTrained(f"This {type(self).__name__} has not been trained. Call fit first.")
        return self.frame_

    @abstractmethod
    def _fit(self, prepared: Prepared, job: Job) -> None:
        """Learn a space."""

    @abstractmethod
    def encode(self, deviations: Deviations, job: Job) -> Floats:
        """(decoys, latent) float32 codes."""


class Reconstructor(Embedder):
    """An embedder with a way back from codes to structures."""

    def decode(self, codes: Floats, job: Job | None = None) -> Floats:
        """(points, residues, 3) C-alphas, in the frame of the reference, for any points."""
        frame, points = self.frame, np.asarray(codes, np.float32).reshape(-1, self.latent)
        return frame.structures(self.rebuild(points, job or Job()))

    def reconstruct(self, pool: Pool, job: Job | None = None) -> Floats:
        """(decoys, residues, 3) what is left of each decoy after passing through its code."""
        return self.decode(self.transform(pool, job), job)

    def squares(self, deviations: Deviations, codes: Floats, job: Job) -> Floats:
        """(decoys, residues) squared distances to the reconstructions; zero where absent."""
        squares = np.empty(deviations.mask.shape, np.float32)
        chunk = chunk_for(deviations.mask.shape[1])
        for start in range(0, len(codes), chunk):
            job.check()
            rows = slice(start, start + chunk)
            squares[rows] = deviations.take(rows).squares(self.rebuild(codes[rows], job))
        return squares

    def mse(self, deviations: Deviations, job: Job) -> float:
        """The reconstruction error per coordinate, in square angstroms."""
        return deviations.mse(self.squares(deviations, self.encode(deviations, job), job))

    @abstractmethod
    def rebuild(self, codes: Floats, job: Job) -> Floats:
        """(points, 3 * residues) deviations."""
