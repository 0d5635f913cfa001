import numpy as np
import pytest
from scipy.spatial.distance import pdist

from decoygui.embedding.pca import PCA, principal_axes
from decoygui.embedding.preparation import Deviations, Prepared, prepare
from decoygui.jobs.job import Job
from tests.hinges import LENGTH, two_hinge_pool, with_gaps


def test_the_error_is_that_of_projecting_on_the_training_decoys_singular_vectors():
    prepared = prepare(two_hinge_pool(), 0, Job())
    values, split = prepared.deviations.values.astype(float), prepared.split
    centred = values - values[split.train].mean(axis=0)
    axes = np.linalg.svd(centred[split.train])[2][:3]
    left = centred[split.test] - centred[split.test] @ axes.T @ axes
    pca = PCA(latent=3).fit_prepared(prepared, Job())
    ours = pca.mse(prepared.deviations.take(split.test), Job())
    assert ours == pytest.approx(np.square(left).mean(), rel=1e-3)


def test_a_handful_of_models_is_mapped_with_every_distance_kept():
    pool = two_hinge_pool().take(np.array([0, 31, 77, 110]))
    values = prepare(pool, 0, Job()).deviations.values
    np.testing.assert_allclose(pdist(PCA(latent=3).fit_transform(pool)), pdist(values), rtol=1e-3)


def test_a_plane_is_found_exactly_though_residues_are_missing():
    random = np.random.default_rng(0)
    prepared = prepare(with_gaps(two_hinge_pool()), 0, Job())
    truth = (random.normal(size=(120, 2)) @ random.normal(size=(2, 3 * LENGTH))).astype(np.float32)
    seen = Deviations(truth * prepared.deviations.present, prepared.deviations.mask)
    pca = PCA().fit_prepared(Prepared(prepared.frame, seen, prepared.split), Job())
    assert pca.mse(seen, Job()) < 1e-3
    np.testing.assert_allclose(pca.completed(seen, Job()), truth, atol=0.05 * np.abs(truth).max())


@pytest.mark.parametrize("change", [with_gaps, lambda pool: pool])
def test_axes_that_the_decoys_cannot_span_are_zero(change):
    codes = PCA(latent=20).fit_transform(change(two_hinge_pool(12)))
    assert codes[:, :5].any(axis=0).all()
    assert not codes[:, 5:].any()


@pytest.mark.parametrize("shape", [(200, 30), (30, 200), (810, 820)])
def test_the_axes_are_scikit_learns_for_tall_wide_and_large_pools(shape):
    from sklearn.decomposition import PCA as Peer

    random = np.random.default_rng(0)
    values = (random.normal(size=shape) * 0.8 ** np.arange(shape[1]).clip(0, 30)).astype(np.float32)
    _, axes, variances = principal_axes(values, 4)
    peer = Peer(4, random_state=0).fit(values)
    np.testing.assert_allclose(axes, peer.components_, atol=1e-3)
    np.testing.assert_allclose(variances, peer.explained_variance_, rtol=1e-3)
