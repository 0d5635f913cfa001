"""The paper's preparation: C-alphas, superposed on a reference, as deviations from it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from decoygui.arrays import Bools, Floats, Ints
from decoygui.embedding.split import Split, split_pool
from decoygui.geometry.superposition import rmsd, superpose
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.residues import Residues

_CHUNK_RESIDUES = 400_000  # how much is handled between two looks at Cancel
_CANDIDATES = 16  # for the reference
_OUTLYING = 1.5  # times the most central candidate's mean RMSD to the others


class OtherProtein(Problem):
    pass


def chunk_for(residues: int) -> int:
    """How many decoys of this length to handle at a time."""
    return max(1, _CHUNK_RESIDUES // residues)


@dataclass(frozen=True, eq=False)
class Deviations:
    values: Floats  # (decoys, 3 * residues) float32 angstroms; zero where absent
    mask: Bools  # (decoys, residues)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def present(self) -> Bools:
        """The mask in the shape of the values."""
        return np.repeat(self.mask, 3, axis=1)

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.values[rows], self.mask[rows])

    def squares(self, rebuilt: Floats) -> Floats:
        """(decoys, residues) squared distances to rebuilt values; zero where absent."""
        gaps = (rebuilt - self.values).reshape(*self.mask.shape, 3)
        squares: Floats = np.where(self.mask, np.einsum("drx,drx->dr", gaps, gaps), 0)
        return squares

    def mse(self, squares: Floats, rows: Ints | slice = np.s_[:]) -> float:
        """The mean of `squares` over the coordinates that these rows have, in square angstroms."""
        return float(squares[rows].sum(dtype=np.float64) / (3 * self.mask[rows].sum()))


@dataclass(frozen=True, eq=False)
class Frame:
    """The reference structure, through which any decoy of the protein can enter a space."""

    residues: Residues
    reference: Floats  # (residues, 3); the mean of other decoys where the reference has none
    anchors: Bools  # (residues,) those that the reference has, on which decoys are superposed

    def positions_in(self, pool: Pool) -> Ints:
        """For each residue of the frame, the pool's residue or -1."""
        if pool.residues.sequence == self.residues.sequence:
            return np.arange(len(self.residues))
        from decoygui.geometry.matching import match_residues

        positions = match_residues(self.residues, pool.residues)
        pairs = zip(self.residues.sequence, positions, strict=True)
        alike = sum(at >= 0 and pool.residues.sequence[at] == letter for letter, at in pairs)
        if alike < len(self.residues) / 2:
            raise OtherProtein(
                f"{pool.name} has only {alike} of the {len(self.residues)} residues that this "
                "model was trained on. Train a model on this pool instead."
            )
        return positions

    def deviations(self, pool: Pool, job: Job) -> Deviations:
        positions = self.positions_in(pool)
        mask = np.take(pool.mask, positions, axis=1) & (positions >= 0)
        values = np.empty((len(pool), len(positions), 3), np.float32)

        def lay(rows: slice) -> None:
            ca = np.take(pool.ca[rows], positions, axis=1)
            values[rows] = superpose(ca, mask[rows], self.reference, self.anchors) - self.reference
            values[rows][~mask[rows]] = 0

        job.stage("Superposing", len(pool))
        spread(lay, len(pool), chunk_for(len(positions)), job)
        return Deviations(values.reshape(len(pool), 3 * len(positions)), mask)

    def laid_over(self, pool: Pool, values: NDArray[Any]) -> NDArray[Any]:
        """(decoys, the frame's residues) values moved to the pool's residues; zero at the rest."""
        positions = self.positions_in(pool)
        laid = np.zeros(pool.mask.shape, values.dtype)
        laid[:, positions[positions >= 0]] = values[:, positions >= 0]
        return laid

    def structures(self, values: Floats) -> Floats:
        """(count, residues, 3) C-alphas from (count, 3 * residues) deviations."""
        return values.reshape(len(values), *self.reference.shape) + self.reference


@dataclass(frozen=True, eq=False)
class Prepared:
    """A pool as embedders learn from it. Several can share one."""

    frame: Frame
    deviations: Deviations
    split: Split


def prepare(pool: Pool, seed: int, job: Job) -> Prepared:
    split = split_pool(pool, seed)
    frame = frame_of(pool)
    return Prepared(frame, frame.deviations(pool, job), split)


def frame_of(pool: Pool) -> Frame:
    row = reference_row(pool)
    reference, anchors = pool.ca[row].copy(), pool.mask[row]
    if not anchors.all():
        rows = np.unique(pool.mask[:, ~anchors].argmax(axis=0))  # the first to have each
        moved = superpose(pool.ca[rows], pool.mask[rows], reference, anchors)
        means = moved.sum(axis=0) / np.maximum(pool.mask[rows].sum(axis=0), 1)[:, None]
        reference[~anchors] = means[~anchors]
    return Frame(pool.residues, reference, anchors)


def reference_row(pool: Pool) -> int:
    """The paper takes the first decoy. This passes over partial and outlying ones.

    Superposing on an unfolded chain would give the decoys all but random orientations.
    """
    lengths = pool.mask.sum(axis=1)
    rows = np.flatnonzero(lengths == lengths.max())[:_CANDIDATES]
    ca, mask = pool.ca[rows], pool.mask[rows]
    apart = np.array([np.nanmean(rmsd(ca, mask, *each)) for each in zip(ca, mask, strict=True)])
    return int(rows[np.argmax(apart <= _OUTLYING * apart.min())])
