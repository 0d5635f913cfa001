"""Telling a model from its mirror image, which has the same distance matrix."""

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.residues import Residues

LONGEST_STEP = 4.5  # angstroms between consecutive C-alphas; more is a break in the chain


def handedness(residues: Residues, ca: Floats, mask: Bools) -> Floats:
    """(models,) the mean sine of twice the torsion of four consecutive C-alphas.

    Helices (50 degrees), strands (190) and polyproline (260) all make it positive, and a mirror
    changes its sign. So a model and its mirror image are never both taken for protein-like.
    """
    steps = np.diff(ca, axis=1)
    lengths = np.linalg.norm(steps, axis=2)
    bonded = mask[:, 1:] & mask[:, :-1] & (lengths < LONGEST_STEP)
    bonded &= residues.chains[1:] == residues.chains[:-1]
    normals = np.cross(steps[:, :-1], steps[:, 1:])
    torsions = np.arctan2(
        lengths[:, 1:-1] * np.vecdot(steps[:, :-2], normals[:, 1:]),
        np.vecdot(normals[:, :-1], normals[:, 1:]),
    )
    whole = bonded[:, :-2] & bonded[:, 1:-1] & bonded[:, 2:]
    means: Floats = (np.sin(2 * torsions) * whole).sum(axis=1) / whole.sum(axis=1).clip(1)
    return means
