"""Laying models over a reference for the eye, and the distances that compare them."""

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.geometry.superposition import best_motions

_CLOSE = 2.0  # angstroms; a residue this near its place always counts
_ROUNDS = 4


def overlay(ca: Floats, mask: Bools, reference: Floats, reference_mask: Bools) -> Floats:
    """Superpose (models, residues, 3) C-alphas on the half that fits best, and all that fit well.

    Plain least squares lets one loose tail pull a well-predicted core out of register.
    """
    shared = mask & reference_mask
    core = shared
    for _ in range(_ROUNDS):
        moved = best_motions(ca, core, reference, reference_mask).apply(ca)
        away = np.where(shared, np.linalg.norm(moved - reference, axis=2), np.inf)
        median = np.sort(away, axis=1)[np.arange(len(ca)), shared.sum(axis=1) // 2]
        core = shared & (away <= np.maximum(median, _CLOSE)[:, None])
    return moved


def distance_map(ca: Floats, mask: Bools) -> Floats:
    """(residues, residues) angstroms between one model's C-alphas; NaN where either is absent."""
    points = np.where(mask[:, None], ca, np.nan).astype(np.float32)
    squares = sum(np.square(np.subtract.outer(axis, axis)) for axis in points.T.copy())
    return np.asarray(np.sqrt(squares))
