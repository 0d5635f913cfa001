"""Least squares from features to values between 0 and 1, with or without a sigmoid."""

import numpy as np
from scipy.special import expit

from decoygui.arrays import Floats

# A feature that hardly varied in training is not magnified, or the first pool in which it does
# vary would get wild answers.
_LEAST_SCALE = 0.2


def fit_regression(
    features: Floats, values: Floats, weights: Floats, ridges: Floats, sigmoid: bool
) -> Floats:
    """(3, features + 1): means, scales and coefficients, with the intercept last.

    `ridges` has the penalty on each feature's coefficient, once the feature is standardised.
    """
    weights = weights / weights.sum()
    known = ~np.isnan(features) * weights[:, None]
    means = np.nansum(features * known, axis=0) / np.maximum(known.sum(axis=0), 1e-12)
    scales = np.sqrt(np.nansum((features - means) ** 2 * known, axis=0))
    fitted = np.zeros((3, features.shape[1] + 1))
    fitted[0, :-1], fitted[1] = means, np.append(np.maximum(scales, _LEAST_SCALE), 1)
    inputs = _standardised(features, fitted)
    ridge = np.append(ridges, 0)
    if sigmoid:
        fitted[2] = _fit_perceptron(inputs, values, weights, ridge / 16)  # its slope is 1/4
    else:
        weighted = inputs.T * weights
        fitted[2] = np.linalg.solve(weighted @ inputs + np.diag(ridge), weighted @ values)
    return fitted


def regress(fitted: Floats, features: Floats, sigmoid: bool) -> Floats:
    """An unknown feature counts as its mean in training. Linear answers can pass 0 and 1."""
    sums: Floats = _standardised(features, fitted) @ fitted[2]
    return np.asarray(expit(sums)) if sigmoid else sums


def _standardised(features: Floats, fitted: Floats) -> Floats:
    inputs = np.column_stack([features, np.ones(len(features))])
    standardised: Floats = np.nan_to_num((inputs - fitted[0]) / fitted[1])
    return standardised


def _fit_perceptron(inputs: Floats, values: Floats, weights: Floats, ridge: Floats) -> Floats:
    from scipy.optimize import minimize

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        answers = expit(inputs @ coefficients)
        misses = answers - values
        slopes = inputs.T @ (weights * misses * answers * (1 - answers)) + ridge * coefficients
        return float(weights @ misses**2 + ridge @ coefficients**2), 2 * slopes

    start = np.zeros(inputs.shape[1])
    options = {"ftol": 1e-12, "gtol": 1e-8, "maxiter": 500}
    best: Floats = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    return best
