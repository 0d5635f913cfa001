"""Least-squares superposition on the residues that two structures share (Kabsch, 1976)."""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Bools, Floats

_BATCH = 1024  # models at a time, to keep the double-precision copies in the cache


@dataclass(frozen=True, eq=False)
class Motions:
    """One rigid motion for each model: ``points @ rotation + shift``. None is a reflection."""

    rotations: Floats  # (models, 3, 3)
    shifts: Floats  # (models, 3) angstroms
    rmsd: Floats  # (models,) angstroms left after the motion; NaN with no residues in common

    def apply(self, points: Floats) -> Floats:
        """Move (models, ..., 3) points, such as all the atoms of each model."""
        flat = points.reshape(len(points), int(np.prod(points.shape[1:-1])), 3)
        moved: Floats = flat @ self.rotations.astype(points.dtype)
        moved += self.shifts[:, None].astype(points.dtype)
        return moved.reshape(points.shape)


def best_motions(ca: Floats, mask: Bools, reference: Floats, reference_mask: Bools) -> Motions:
    """The motions that lay (models, residues, 3) C-alphas on a (residues, 3) reference.

    A model with no residues in common with the reference stays where it is.
    """
    motions = Motions(np.empty((len(ca), 3, 3)), np.empty((len(ca), 3)), np.empty(len(ca)))
    target = np.where(reference_mask[:, None], reference, 0).astype(np.float64)
    for start in range(0, len(ca), _BATCH):
        rows = slice(start, start + _BATCH)
        fitted = _kabsch(ca[rows], mask[rows] & reference_mask, target)
        motions.rotations[rows], motions.shifts[rows], motions.rmsd[rows] = fitted
    return motions


def superpose(ca: Floats, mask: Bools, reference: Floats, reference_mask: Bools) -> Floats:
    """(models, residues, 3) C-alphas laid on the reference; zero where a model has none."""
    moved = best_motions(ca, mask, reference, reference_mask).apply(ca)
    moved[~mask] = 0
    return moved


def rmsd(ca: Floats, mask: Bools, reference: Floats, reference_mask: Bools) -> Floats:
    """(models,) least RMSD in angstroms over the shared residues; NaN where there are none."""
    return best_motions(ca, mask, reference, reference_mask).rmsd


def _kabsch(ca: Floats, shared: Bools, target: Floats) -> tuple[Floats, Floats, Floats]:
    points = ca.astype(np.float64)
    points[~shared] = 0
    weights = shared.astype(np.float64)
    counts = weights.sum(axis=1)
    divisor = np.maximum(counts, 1)[:, None]
    centres = (weights[:, None] @ points)[:, 0] / divisor
    target_centres = weights @ target / divisor

    covariance = points.transpose(0, 2, 1) @ target
    covariance -= counts[:, None, None] * centres[:, :, None] * target_centres[:, None, :]
    left, sizes, right = np.linalg.svd(covariance)
    handedness = np.sign(np.linalg.det(left @ right))
    left[:, :, 2] *= handedness[:, None]
    sizes[:, 2] *= handedness
    rotations = left @ right

    squares = np.einsum("mrx,mrx->m", points, points) + weights @ (target**2).sum(axis=1)
    squares -= counts * (centres**2 + target_centres**2).sum(axis=1) + 2 * sizes.sum(axis=1)
    deviations = np.where(counts > 0, np.sqrt(np.maximum(squares, 0) / divisor[:, 0]), np.nan)
    return rotations, target_centres - (centres[:, None] @ rotations)[:, 0], deviations
