import numpy as np
import pytest
from scipy.spatial.distance import cdist

import decoygui
from decoygui.amino_acids import CB
from decoygui.io.loading import read_structure
from decoygui.scoring.local.packing import FAR, PACKING, blank_table, packing, visit
from decoygui.scoring.local.surroundings import LETTERS, sequence_codes, surroundings
from decoygui.scoring.potentials.atom_pairs import atom_types

RESIDUES, ATOMS = read_structure(decoygui.EXAMPLE_NATIVE)
CODES = sequence_codes(RESIDUES)
NEIGHBOURS = surroundings(ATOMS, *CODES).neighbours


def totals(atoms):
    return dict(zip(PACKING, packing(atoms, *CODES, NEIGHBOURS).sum(axis=0), strict=True))


def test_pairs_are_counted_and_scored_as_by_a_plain_loop():
    types, expected = atom_types(RESIDUES.sequence), blank_table()
    for i, row in enumerate(NEIGHBOURS):
        for j in row:
            apart = cdist(ATOMS[i], ATOMS[j])
            for a, b in np.argwhere(apart < 7):
                expected[
                    int(abs(i - j) >= FAR), types[i, a], types[j, b], int(2 * apart[a, b])
                ] += 1
    counts = blank_table()
    visit(ATOMS, *CODES, NEIGHBOURS, counts, counting=True)
    assert np.abs(counts - expected).sum() <= 8  # a distance on a bin's edge may round either way

    odds = np.random.default_rng(0).random(counts.shape, np.float32)
    found = visit(ATOMS, *CODES, NEIGHBOURS, odds, counting=False).sum(axis=0)
    assert found[1:3] == pytest.approx((counts * odds).sum(axis=(1, 2, 3)) / 10, rel=1e-4)


def test_shaken_side_chains_pack_worse():
    shaken = ATOMS.copy()
    shaken[:, CB + 1 :] += np.random.default_rng(0).normal(size=(len(ATOMS), 1, 3))
    right, wrong = totals(ATOMS), totals(shaken)
    assert right["far_pairs"] > wrong["far_pairs"]
    assert right["near_pairs"] > wrong["near_pairs"]
    assert right["clashes"] < wrong["clashes"]


def test_a_backbone_or_centroid_model_has_no_packing():
    bare = ATOMS.copy()
    bare[:, CB + 1 :] = np.nan
    assert not any(totals(bare).values())
    assert totals(ATOMS)["side_chains"] == len(ATOMS)


def test_a_model_of_unknown_residues_has_no_packing():
    unknown = np.full_like(CODES[0], LETTERS.index("X"))
    assert not packing(ATOMS, unknown, CODES[1], NEIGHBOURS).any()
