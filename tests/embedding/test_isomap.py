import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.manifold import Isomap as ReferenceIsomap

from decoygui.embedding.isomap import Isomap
from decoygui.settings import BadSetting
from tests.hinges import hinged_pool
from tests.pools import noisy_pool


def test_codes_equal_scikit_learns_for_fitted_and_new_decoys():
    pool, new = noisy_pool(60), noisy_pool(9)
    model = Isomap(latent=3).fit(pool)
    reference = ReferenceIsomap(n_neighbors=10, n_components=3).fit(model.landmarks_)
    for each in (pool, new):
        expected = reference.transform(model.source_.transform(each).astype(float))
        codes = model.transform(each)
        assert codes * np.sign((codes * expected).sum(axis=0)) == pytest.approx(expected, abs=0.01)


def test_a_few_landmarks_unroll_a_swing_that_nearly_closes():
    pool = hinged_pool(np.linspace(0, 5, 600))
    model = Isomap(landmarks=150, neighbours=6)
    codes = model.fit_transform(pool)
    assert len(model.landmarks_) == 150
    assert abs(spearmanr(codes[:, 0], pool["angle"]).statistic) > 0.999


def test_separate_basins_are_joined_in_their_order():
    codes = Isomap(neighbours=3).fit_transform(hinged_pool(np.repeat([0, 0.6, 1.2], 20)))
    first, second, third = np.sort(codes[:, 0].reshape(3, 20) * np.sign(codes[-1, 0]))
    assert first[-1] < second[0] < second[-1] < third[0]


def test_copies_share_a_place_and_spare_axes_are_zero():
    codes = Isomap(latent=8).fit_transform(noisy_pool(3).take(np.repeat([0, 1, 2], 15)))
    assert np.ptp(codes.reshape(3, 15, 8), axis=1).max() < 1e-3
    assert np.ptp(codes[:, 0]) > 1
    assert not codes[:, 2:].any()


def test_landmarks_that_would_fill_the_memory_are_refused():
    with pytest.raises(BadSetting):
        Isomap(landmarks=60_000).fit(noisy_pool())
