from itertools import permutations

import numpy as np
import pytest

from decoygui.geometry.chains import best_order, gathered, order_chains
from decoygui.geometry.superposition import rmsd
from decoygui.jobs.job import Job
from tests.geometry.structures import oligomer_pool, posed, residues_of, ring
from tests.pools import noisy_pool, pool_of, random_chain, random_sequence


def shuffled_rings(copies, count, noise):
    random = np.random.default_rng(0)
    chains = np.stack([ring(copies)[random.permutation(copies)] for _ in range(count)])
    chains += random.normal(0, noise, chains.shape)
    return oligomer_pool(posed(chains.reshape(count, -1, 3)).reshape(chains.shape))


def rmsd_in_order(pool, positions):
    return rmsd(*gathered(pool.ca, pool.mask, positions), pool.ca[0], pool.mask[0])


@pytest.mark.parametrize("copies", [2, 3, 4])
def test_the_order_found_is_the_best_of_all_permutations(copies):
    pool = shuffled_rings(copies, 12, noise=2)
    spans = np.arange(copies * 20).reshape(copies, 20)
    orders = [np.tile(np.concatenate(each), (12, 1)) for each in permutations(spans)]
    least = np.min([rmsd_in_order(pool, each) for each in orders], axis=0)
    found = best_order(pool.ca, pool.mask, pool.residues, pool.ca[0], pool.mask[0])
    assert rmsd_in_order(pool, found) == pytest.approx(least, abs=0.01)


def test_twelve_shuffled_chains_are_put_back():
    pool = shuffled_rings(12, 4, noise=0.1)
    assert rmsd_in_order(pool, order_chains(pool.ca, pool.mask, pool.residues, Job())).max() < 0.3


def test_chains_are_exchanged_only_with_their_own_kind():
    first, second = random_sequence(10, 1), random_sequence(10, 2)
    residues = residues_of(first, second, first, random_sequence(10, 3), second)
    chains = random_chain(50).reshape(5, 10, 3)
    pool = pool_of(posed(np.stack([chains, chains[[2, 4, 0, 3, 1]]]).reshape(2, 50, 3)))
    positions = order_chains(pool.ca, pool.mask, residues, Job())
    assert (positions[1, ::10] // 10).tolist() == [2, 4, 0, 3, 1]


def test_a_model_that_lacks_a_chain_is_ordered_by_the_others():
    chains = random_chain(60).reshape(3, 20, 3)
    pool = oligomer_pool(np.stack([chains, chains[[2, 0, 1]]]))
    pool.mask[1, 40:] = False
    assert rmsd_in_order(pool, order_chains(pool.ca, pool.mask, pool.residues, Job()))[1] < 1e-3


def test_nothing_moves_where_the_order_already_fits():
    for pool in noisy_pool(), oligomer_pool(np.stack([ring(3)] * 2)):
        assert order_chains(pool.ca, pool.mask, pool.residues, Job()) is None
