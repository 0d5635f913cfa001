from dataclasses import replace

import numpy as np
import pytest

from decoygui.columns import Column, Role
from decoygui.native import Native
from decoygui.pool import NoSuchColumn
from decoygui.residues import Residues
from tests.pools import noisy_pool


class NumberedAtoms:
    """Every coordinate is 100 times its row plus its position."""

    def atoms(self, rows):
        numbers = 100 * rows[:, None] + np.arange(6)
        return np.broadcast_to(numbers[..., None, None], (len(rows), 6, 14, 3))

    def pae(self, row):
        return np.arange(36).reshape(6, 6) + 100 * row


def test_taking_rows_and_residues_keeps_everything_in_step():
    local = Column("local", np.arange(24).reshape(4, 6), Role.SCORE)
    pool = replace(noisy_pool(4, 6), originals=NumberedAtoms()).with_columns(local)
    part = pool.take(np.array([3, 1])).take_residues(np.array([2, 5]))
    assert list(part.models) == ["model_3.pdb", "model_1.pdb"]
    assert part.residue_columns["local"].values.tolist() == [[20, 23], [8, 11]]
    assert part.atoms(np.array([0, 1]))[:, :, 0, 0].tolist() == [[302, 305], [102, 105]]
    assert part.originals.pae(1).tolist() == [[114, 117], [132, 135]]
    assert part.residues.numbers.tolist() == [3, 6]


def test_a_residue_selection_narrows_the_native_and_its_length():
    atoms = np.arange(4.0)[:, None, None] * np.ones((14, 3))
    native = Native("n", Residues.single_chain("ACDE"), atoms, np.array([-1, 0, 1, -1, 3, -1]))
    narrowed = replace(noisy_pool(2, 6), native=native).take_residues(np.arange(2, 5)).native
    assert narrowed.residues.sequence == "CE"
    assert narrowed.ca[:, 0].tolist() == [1, 0, 3]
    assert narrowed.mask.tolist() == [True, False, True]


def test_copies_count_once_even_when_their_original_is_left_out():
    copies = np.array(["", "", "model_0.pdb", "model_0.pdb"], object)
    pool = noisy_pool(4).with_columns(Column("duplicate_of", copies, Role.DETAIL))
    assert pool.first_copy.tolist() == [0, 1, 0, 0]
    assert pool.take(np.array([1, 2, 3])).distinct.tolist() == [0, 1]


def test_a_scorer_sees_no_label():
    pool = noisy_pool(2, 3).with_columns(
        Column("rmsd", np.ones(2), Role.LABEL),
        Column("lddt", np.ones((2, 3)), Role.LABEL),
        Column("energy", np.ones(2), Role.SCORE),
    )
    blind = pool.without_labels()
    assert (list(blind.columns), list(blind.residue_columns)) == (["energy"], [])
    with pytest.raises(NoSuchColumn):
        blind["rmsd"]


@pytest.mark.parametrize("rows", [np.array([False, False, True, True]), slice(2, None), [-2, -1]])
def test_rows_taken_by_a_condition_or_a_slice_keep_their_own_atoms(rows):
    part = replace(noisy_pool(4, 6), originals=NumberedAtoms()).take(rows)
    assert part.atoms(np.array([0, 1]))[:, 0, 0, 0].tolist() == [200, 300]
