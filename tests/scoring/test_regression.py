import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from decoygui.scoring.regression import fit_regression, regress

RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.normal(size=(200, 3)) * [1, 10, 0.5] + [0, 50, -3]
WEIGHTS = RANDOM.dirichlet(np.ones(200))
RIDGES = np.full(3, 0.01)
VALUES = expit((FEATURES - [0, 50, -3]) @ [1.5, -0.1, 0])


def test_linear_regression_equals_scikit_learns():
    inputs = StandardScaler().fit_transform(FEATURES, sample_weight=WEIGHTS)
    expected = Ridge(alpha=0.01).fit(inputs, VALUES, WEIGHTS).predict(inputs)
    fitted = fit_regression(FEATURES, VALUES, WEIGHTS, RIDGES, sigmoid=False)
    assert regress(fitted, FEATURES, sigmoid=False) == pytest.approx(expected)


def test_the_perceptron_recovers_a_sigmoid():
    fitted = fit_regression(FEATURES, VALUES, WEIGHTS, RIDGES, sigmoid=True)
    assert regress(fitted, FEATURES, sigmoid=True) == pytest.approx(VALUES, abs=0.02)


def test_unknown_features_give_the_mean_and_constant_ones_count_for_nothing():
    features = np.column_stack([FEATURES, np.full(200, 4.2)])
    fitted = fit_regression(features, VALUES, WEIGHTS, np.full(4, 0.01), sigmoid=False)
    unknown = np.array([[np.nan, np.nan, np.nan, 9.0]])
    assert regress(fitted, unknown, sigmoid=False) == pytest.approx([WEIGHTS @ VALUES])


def test_a_feature_that_barely_varied_in_training_gives_no_wild_answer():
    fitted = fit_regression(1e-3 * VALUES[:, None], VALUES, WEIGHTS, RIDGES[:1], sigmoid=False)
    assert 0 < regress(fitted, np.array([[1.0]]), sigmoid=False)[0] < 1
