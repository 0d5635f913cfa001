import numpy as np
from Bio.SVDSuperimposer import SVDSuperimposer

from decoygui.embedding.preparation import prepare, reference_row
from decoygui.jobs.job import Job
from tests.hinges import LENGTH, two_hinge_pool, with_gaps
from tests.pools import pool_of


def test_deviations_are_from_the_first_decoy_after_superposing_on_it():
    pool = with_gaps(two_hinge_pool(12))
    values = prepare(pool, 0, Job()).deviations.values.reshape(12, LENGTH, 3)
    for ca, mask, ours in zip(pool.ca, pool.mask, values, strict=True):
        peer = SVDSuperimposer()
        peer.set(pool.ca[0, mask], ca[mask])
        peer.run()
        np.testing.assert_allclose(ours[mask], peer.get_transformed() - pool.ca[0, mask], atol=1e-3)
        assert not ours[~mask].any()


def test_partial_and_unfolded_decoys_are_not_the_reference():
    pool = two_hinge_pool(20)
    ca, mask = pool.ca.copy(), pool.mask.copy()
    mask[0, :3] = False
    ca[1] = np.arange(LENGTH)[:, None] * [3.8, 0, 0]
    assert reference_row(pool_of(ca, mask)) == 2


def test_residues_that_the_reference_lacks_are_kept():
    pool = two_hinge_pool(20)
    mask = pool.mask.copy()
    mask[::2, :3] = mask[1::2, -3:] = False
    prepared = prepare(pool_of(pool.ca, mask), 0, Job())
    ca = prepared.frame.structures(prepared.deviations.values)
    bonds = np.linalg.norm(np.diff(ca, axis=1), axis=2)[mask[:, 1:] & mask[:, :-1]]
    np.testing.assert_allclose(bonds, 3.8, atol=0.6)
