import numpy as np

from decoygui.scoring.proteins import folds_of, is_among, protein_numbers
from tests.pools import random_sequence

WHOLE, OTHER = random_sequence(200, 1), random_sequence(200, 2)


def test_tags_cuts_and_mutations_leave_a_protein_the_same():
    mutant = "".join("A" if place % 12 == 0 else letter for place, letter in enumerate(WHOLE))
    queries = ["MHHHHHH" + WHOLE, WHOLE[50:110], mutant, OTHER, "MHHHHHH" + OTHER, "X" * 200]
    assert is_among(queries, ["MHHHHHH" + WHOLE, "X" * 200]).tolist() == [1, 1, 1, 0, 0, 0]


def test_two_domains_are_joined_by_their_whole_chain():
    assert protein_numbers([WHOLE[:100], OTHER, WHOLE[100:]]).tolist() == [0, 1, 2]
    first, other, second, whole = protein_numbers([WHOLE[:100], OTHER, WHOLE[100:], WHOLE])
    assert first == second == whole != other


def test_folds_are_even_and_never_split_a_protein():
    proteins = np.repeat(np.arange(0, 20, 2), 3)
    folds = folds_of(proteins, 4, seed=0).reshape(10, 3)
    assert (folds == folds[:, :1]).all()
    assert sorted(np.bincount(folds[:, 0])) == [2, 2, 3, 3]
