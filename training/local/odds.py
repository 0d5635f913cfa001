"""The log-odds that `packing` reads, counted in the natives."""

from collections.abc import Sequence

import numpy as np

from decoygui.arrays import Floats
from decoygui.io.saved import Saved, write_saved
from decoygui.scoring.local.packing import ODDS, blank_table, visit
from decoygui.scoring.local.surroundings import sequence_codes, surroundings
from training.data import SHORTEST
from training.local.examples import Structure

_PRIOR = 5  # pairs in each cell


def pair_counts(natives: Sequence[Structure]) -> Floats:
    counts = blank_table()
    for residues, atoms in natives:
        if len(residues) >= SHORTEST:
            letters, places = sequence_codes(residues)
            neighbours = surroundings(atoms, letters, places).neighbours
            visit(atoms, letters, places, neighbours, counts, counting=True)
    return counts


def write_odds(counts: Floats) -> None:
    """Against chance: each two types as common as they are, at the distances of all pairs."""
    shares = counts.sum(axis=(2, 3), keepdims=True) / counts.sum(axis=(1, 2, 3), keepdims=True)
    expected = shares * shares.swapaxes(1, 2) * counts.sum(axis=(1, 2), keepdims=True)
    tenths = np.round(10 * np.log((counts + _PRIOR) / (expected + _PRIOR))).astype(np.int8)
    write_saved(Saved("table of odds", {}, {"tenths": tenths}), ODDS)
