import numpy as np

from decoygui.geometry.matching import match_residues
from decoygui.residues import Residues
from tests.pools import random_sequence

FIRST, SECOND = random_sequence(40, seed=1), random_sequence(30, seed=2)
SINGLE = Residues.single_chain(FIRST)


def of_chains(*sequences, start=1):
    chains = [name for name, sequence in zip("ABCD", sequences, strict=False) for _ in sequence]
    numbers = np.concatenate([np.arange(len(sequence)) + start for sequence in sequences])
    empty = np.full(len(chains), "", object)
    return Residues("".join(sequences), np.array(chains, object), numbers, empty)


def matched(query, target):
    return match_residues(query, target).tolist()


def test_tags_and_other_numbers_do_not_matter():
    query, target = of_chains("PP" + FIRST), of_chains("HHHHHH" + FIRST + "LE", start=-20)
    assert matched(query, target) == [-1, -1, *range(6, 46)]


def test_a_point_mutation_stays_matched():
    mutant = FIRST[:20] + ("W" if FIRST[20] != "W" else "A") + FIRST[21:]
    assert matched(SINGLE, of_chains(mutant, start=7)) == list(range(40))


def test_numbers_settle_which_side_of_a_gap_a_residue_is_on():
    whole = of_chains(FIRST[:20] + "AKAKAKA" + FIRST[20:], start=100)
    kept = np.r_[0:21, 24, 26:47]
    assert matched(whole.take(kept), of_chains(whole.sequence)) == list(kept)


def test_a_gap_is_found_where_the_numbers_hide_it():
    assert matched(of_chains(FIRST[:15] + FIRST[22:]), SINGLE) == [*range(15), *range(22, 40)]


def test_one_of_several_repeats_goes_by_its_numbers():
    assert matched(of_chains(SECOND, start=31), of_chains(SECOND * 3)) == list(range(30, 60))


def test_the_first_of_identical_chains_is_taken_even_if_it_has_fewer_residues():
    assert matched(SINGLE, of_chains(SECOND, FIRST[3:], FIRST)) == [-1] * 3 + list(range(30, 67))


def test_each_chain_takes_a_chain_of_its_own():
    found = matched(of_chains(FIRST, FIRST, SECOND), of_chains(SECOND, FIRST, FIRST))
    assert found == [*range(30, 110), *range(30)]


def test_chains_that_one_file_runs_together_are_matched():
    assert matched(of_chains(FIRST + SECOND), of_chains(FIRST, SECOND[:-1])) == [*range(69), -1]


def test_unrelated_proteins_match_nowhere():
    for seed in range(10, 30):
        assert set(matched(SINGLE, of_chains(random_sequence(300, seed)))) == {-1}


def test_mutations_at_the_ends_of_a_chain_with_the_same_numbers_stay_matched():
    ends = [next(letter for letter in "WCH" if letter != FIRST[at]) for at in (0, -1)]
    assert matched(of_chains(ends[0] + FIRST[1:-1] + ends[1]), SINGLE) == list(range(40))
