import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decoygui.embedding.split import TooFewDecoys, cross_splits, split_pool
from tests.hinges import two_hinge_pool, with_copies


def test_the_split_is_half_a_tenth_and_the_rest():
    split = split_pool(two_hinge_pool(200), seed=0)
    assert (len(split.train), len(split.validation), len(split.test)) == (100, 20, 80)
    assert (split.labels()[split.validation] == "validation").all()


def test_one_seed_gives_one_split():
    pool = two_hinge_pool()
    first, again, other = (split_pool(pool, seed).labels() for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


@settings(max_examples=25)
@given(st.integers(4, 30), st.integers(0, 99), st.lists(st.integers(0, 3), max_size=20))
def test_copies_stay_with_their_original_and_no_part_is_empty(count, seed, originals):
    pool = with_copies(two_hinge_pool(count), np.array(originals, int))
    for split in [split_pool(pool, seed), *cross_splits(pool, 3, seed)]:
        labels = split.labels()
        assert (labels[count:] == labels[originals]).all()
        assert set(labels) == {"train", "validation", "test"}


def test_cross_fitting_tests_each_decoy_once():
    tested = [split.test for split in cross_splits(two_hinge_pool(50), 4, seed=0)]
    assert sorted(np.concatenate(tested)) == list(range(50))


def test_copies_do_not_make_a_pool_large_enough():
    with pytest.raises(TooFewDecoys):
        split_pool(with_copies(two_hinge_pool(3), [0] * 30), seed=0)
