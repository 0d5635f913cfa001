import numpy as np

from decoygui.embedding.autoencoder import Autoencoder
from decoygui.scoring.reconstruction import Reconstruction
from decoygui.workflows.train import apply_embedding
from tests.hinges import LENGTH, two_hinge_pool, with_copies
from tests.pools import pool_of, random_chain


def test_a_stray_fold_comes_last_however_often_it_was_copied():
    ca = two_hinge_pool(40).ca.copy()
    ca[30] = random_chain(LENGTH, seed=5)
    scores = Reconstruction(folds=2).predict(with_copies(pool_of(ca), [30] * 10))
    assert sorted(np.argsort(scores.score)[:11]) == [30, *range(40, 50)]
    assert scores.near_native is None
    assert "not how wrong" in scores.columns[0].origin


def test_a_given_model_is_used_as_it_is():
    pool = two_hinge_pool(40)
    model = Autoencoder(epochs=1).fit(pool)
    expected = -apply_embedding(pool, model)["reconstruction_error"]
    np.testing.assert_array_equal(Reconstruction(model=model).predict(pool).score, expected)
