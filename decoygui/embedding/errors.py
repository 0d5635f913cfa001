"""Reconstruction errors as columns of a pool."""

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.columns import Better, Column, Role

NAME = "reconstruction_error"
_CAVEAT = "It says how unusual that is within the pool, and not how wrong."


def error_columns(squares: Floats, mask: Bools, judge: str, name: str = NAME) -> list[Column]:
    """One for decoys and one for residues, from (decoys, residues) squared distances."""
    counts = 3 * mask.sum(axis=1)
    whole = np.divide(squares.sum(axis=1), counts, out=np.full(len(mask), np.nan), where=counts > 0)
    local = np.where(mask, squares / 3, np.nan)
    origin = "The mean squared error per coordinate with which {} rebuilds the {}. " + _CAVEAT
    return [
        Column(name, values, Role.SCORE, Better.LOWER, "Å²", origin.format(judge, subject))
        for values, subject in ((whole, "model"), (local, "residue"))
    ]
