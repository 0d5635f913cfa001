import numpy as np
import pytest
from Bio.SVDSuperimposer import SVDSuperimposer

from decoygui.geometry.pairwise import rmsd_matrix
from decoygui.geometry.superposition import best_motions, rmsd, superpose
from tests.geometry.structures import AWKWARD, posed
from tests.pools import noisy_pool, pool_of, random_chain


def biopython_fit(ca, reference):
    fit = SVDSuperimposer()
    fit.set(reference.astype(float), ca.astype(float))
    fit.run()
    return fit


@pytest.fixture
def ragged():
    pool = noisy_pool(21, 30)
    mask = np.random.default_rng(0).random(pool.mask.shape) < 0.8
    mask[:10] = True
    return pool_of(pool.ca, mask)


def test_superposition_on_shared_residues_agrees_with_biopython(ragged):
    arguments = ragged.ca, ragged.mask, ragged.ca[15], ragged.mask[15]
    moved, deviations = superpose(*arguments), rmsd(*arguments)
    for row, shared in enumerate(ragged.mask & ragged.mask[15]):
        fit = biopython_fit(ragged.ca[row, shared], ragged.ca[15, shared])
        assert moved[row, shared] == pytest.approx(fit.get_transformed(), abs=1e-3)
        assert deviations[row] == pytest.approx(fit.get_rms(), abs=1e-4)
    assert not moved[~ragged.mask].any()


def test_all_pairs_agree_with_biopython(ragged):
    matrix = rmsd_matrix(ragged.ca, ragged.mask, ragged.ca, ragged.mask)
    for first, second in np.ndindex(matrix.shape):
        shared = ragged.mask[first] & ragged.mask[second]
        fit = biopython_fit(ragged.ca[first, shared], ragged.ca[second, shared])
        assert matrix[first, second] == pytest.approx(fit.get_rms(), abs=2e-3)


@pytest.mark.parametrize("shape", AWKWARD)
@pytest.mark.parametrize("noise", [0, 0.01, 0.3, 3])
def test_awkward_structures_get_their_least_rmsd_in_any_pose(shape, noise):
    ca = AWKWARD[shape] + np.random.default_rng(0).normal(0, noise, (9, *AWKWARD[shape].shape))
    ca[-1] *= [1, 1, -1]
    pool = pool_of(posed(ca))
    expected = np.array([[biopython_fit(one, other).get_rms() for one in ca] for other in ca])
    assert rmsd(pool.ca, pool.mask, pool.ca[0], pool.mask[0]) == pytest.approx(
        expected[0], abs=1e-3
    )
    assert rmsd_matrix(pool.ca, pool.mask, pool.ca, pool.mask) == pytest.approx(expected, abs=0.01)


def test_mirror_image_never_superposes():
    pool = pool_of([random_chain(50), -random_chain(50)])
    motions = best_motions(pool.ca, pool.mask, pool.ca[0], pool.mask[0])
    assert np.linalg.det(motions.rotations) == pytest.approx(1)
    assert motions.rmsd[1] > 3
    assert rmsd_matrix(pool.ca, pool.mask, pool.ca, pool.mask)[0, 1] > 3


def test_models_with_no_residues_in_common_have_no_rmsd_and_stay_put():
    pool = pool_of(noisy_pool(2, 20).ca, np.array([np.arange(20) < 10, np.arange(20) >= 10]))
    arguments = pool.ca, pool.mask, pool.ca[0], pool.mask[0]
    assert np.isnan(rmsd(*arguments)[1])
    assert superpose(*arguments)[1] == pytest.approx(pool.ca[1])
    assert np.isnan(rmsd_matrix(pool.ca, pool.mask, pool.ca, pool.mask)[0, 1])


def test_a_motion_carries_all_atoms_along(ragged):
    motions = best_motions(ragged.ca, ragged.mask, ragged.ca[0], ragged.mask[0])
    atoms = motions.apply(ragged.atoms(np.arange(len(ragged))))
    assert atoms[ragged.mask, 1] == pytest.approx(motions.apply(ragged.ca)[ragged.mask], abs=1e-4)
