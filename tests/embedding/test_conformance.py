"""What every embedder does."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from sklearn.base import clone

from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.embedder import NothingToPlace, NotTrained, Reconstructor
from decoygui.embedding.isomap import Isomap
from decoygui.embedding.pca import PCA
from decoygui.embedding.preparation import OtherProtein
from decoygui.embedding.split import TooFewDecoys
from decoygui.embedding.tsne import TSNE
from decoygui.jobs.job import Cancelled, Job
from decoygui.native import Native
from decoygui.residues import Residues
from decoygui.settings import BadSetting
from tests.hinges import LENGTH, two_hinge_pool, with_gaps
from tests.pools import pool_of, random_sequence

EMBEDDERS = [PCA(), Autoencoder(epochs=2), Isomap(), TSNE(landmarks=60)]
POOL = two_hinge_pool()


def name_of(embedder):
    return type(embedder).__name__


@pytest.fixture(scope="module", params=EMBEDDERS, ids=name_of)
def fitted(request):
    return clone(request.param).fit(POOL)


def assert_same_places(ours, theirs, fitted, share=0.02):
    """Nearly all of them: an iterative placement can tip either way on a rounding error."""
    gaps = np.linalg.norm(np.atleast_2d(ours - theirs), axis=1)
    assert np.quantile(gaps, 0.9) < share * fitted.transform(POOL).std()


def test_there_is_a_finite_code_for_each_decoy(fitted):
    codes = fitted.transform(with_gaps(two_hinge_pool(17, seed=1)))
    assert codes.shape == (17, fitted.latent)
    assert codes.dtype == np.float32
    assert np.isfinite(codes).all()


def test_one_seed_gives_one_result(fitted):
    np.testing.assert_array_equal(clone(fitted).fit(POOL).transform(POOL), fitted.transform(POOL))


def test_a_decoys_pose_does_not_matter(fitted):
    moved = pool_of(POOL.ca @ Rotation.from_rotvec([1, 2, 3]).as_matrix() + 40)
    assert_same_places(fitted.transform(moved), fitted.transform(POOL), fitted)


def test_a_decoys_place_does_not_depend_on_the_others(fitted):
    rows = np.arange(0, len(POOL), 3)
    assert_same_places(fitted.transform(POOL.take(rows)), fitted.transform(POOL)[rows], fitted)


def test_a_native_lies_on_the_decoy_that_equals_it(fitted):
    native = Native("native", POOL.residues, POOL.atoms([5])[0], np.arange(LENGTH))
    code = fitted.place_native(replace(POOL, native=native))
    assert_same_places(code, fitted.transform(POOL)[5], fitted)
    with pytest.raises(NothingToPlace):
        fitted.place_native(POOL)


def test_other_residues_are_matched_by_sequence(fitted):
    tagged = pool_of(np.concatenate([POOL.ca[:, :4] + 50, POOL.ca], axis=1))
    tagged = replace(tagged, residues=Residues.single_chain("HHHH" + POOL.residues.sequence))
    assert_same_places(fitted.transform(tagged), fitted.transform(POOL), fitted)


def test_another_protein_is_refused(fitted):
    with pytest.raises(OtherProtein):
        fitted.transform(replace(POOL, residues=Residues.single_chain(random_sequence(LENGTH, 9))))


def test_it_can_be_sent_to_another_process(fitted):
    sent = pickle.loads(pickle.dumps(fitted))
    np.testing.assert_array_equal(sent.transform(POOL), fitted.transform(POOL))


@pytest.mark.parametrize("embedder", EMBEDDERS, ids=name_of)
def test_misuse_is_named(embedder):
    with pytest.raises(NotTrained):
        clone(embedder).transform(POOL)
    with pytest.raises(TooFewDecoys):
        clone(embedder).fit(two_hinge_pool(3))
    with pytest.raises(BadSetting):
        clone(embedder).set_params(latent=0).fit(POOL)


@pytest.mark.parametrize("embedder", EMBEDDERS, ids=name_of)
def test_it_can_be_cancelled(embedder):
    job = Job(lambda event: job.cancelled.set())
    with pytest.raises(Cancelled):
        clone(embedder).fit(POOL, job)


@pytest.mark.parametrize(
    "fitted", [e for e in EMBEDDERS if isinstance(e, Reconstructor)], ids=name_of, indirect=True
)
def test_reconstructions_are_as_far_from_the_decoys_as_the_error_says(fitted):
    deviations = fitted.frame.deviations(POOL, Job())
    gaps = fitted.reconstruct(POOL) - fitted.frame.structures(deviations.values)
    assert fitted.mse(deviations, Job()) == pytest.approx(np.square(gaps).mean(), rel=1e-4)
    assert fitted.decode([0.5, -1]).shape == (1, LENGTH, 3)
