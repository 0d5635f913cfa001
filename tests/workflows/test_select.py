from dataclasses import replace

import numpy as np
import pytest

from decoygui.columns import Column, Role
from decoygui.scoring.consensus import Consensus
from decoygui.workflows.select import BadSelection, select_residues
from tests.geometry.structures import posed, residues_of
from tests.pools import noisy_pool, pool_of, random_chain, random_sequence


@pytest.fixture
def pool():
    residues = residues_of(random_sequence(20), random_sequence(10))
    residues.numbers[20:] -= 6
    plddt = np.full((4, 30), 90.0)
    plddt[:, [1, 2, 3, 10, 18, 19, 29]] = 40
    plddt[0] = np.nan
    pool = replace(noisy_pool(4, 30), residues=residues)
    return pool.with_columns(Column("plddt", plddt, Role.SCORE))


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        ("10-15", range(9, 15)),
        ("B", range(20, 30)),
        ("3-5", [2, 3, 4, 28, 29]),
        (" A: 5 - 7 , B ", [4, 5, 6, *range(20, 30)]),
        ("B:-5--2,A:1", [0, 20, 21, 22, 23]),
        ("plddt>70", [*range(4, 18), *range(20, 29)]),
        ("A,pLDDT >= 70", range(4, 18)),
        ("A,plddt>0.7", range(4, 18)),
    ],
)
def test_a_selection_keeps_its_residues(pool, text, positions):
    assert select_residues(pool, text).ca.tolist() == pool.ca[:, list(positions)].tolist()


@pytest.mark.parametrize("text", ["", "C", "100-200", "9-3", "A:1-2", "A:,,", "5..9", "plddt>95"])
def test_a_selection_that_leaves_too_little_or_makes_no_sense_is_refused(pool, text):
    with pytest.raises(BadSelection):
        select_residues(pool, text)


def test_confidence_cannot_be_selected_on_without_plddt():
    with pytest.raises(BadSelection):
        select_residues(noisy_pool(), "plddt>70")


def test_scores_see_only_the_selection():
    ca = np.stack([random_chain(40)] * 5)
    ca[:, 30:] = posed(ca[:, 30:])
    assert Consensus().predict(pool_of(ca)).score.max() < 0.9
    assert Consensus().predict(select_residues(pool_of(ca), "1-30")).score == pytest.approx(1)
