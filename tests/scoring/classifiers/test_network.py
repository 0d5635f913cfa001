from functools import partial

import numpy as np
import pytest
from scipy.special import expit, rel_entr, softmax

from decoygui.jobs.job import Job
from decoygui.scoring.classifiers import network
from decoygui.scoring.classifiers.examples import Examples

INPUTS = np.random.default_rng(0).normal(size=(9, 5))
EXAMPLES = Examples(
    INPUTS, np.array([2, 1, 6]), np.array([True, False, True]), np.array([0.2, 0.5, 0.3]), None
)
AUTOENCODER = partial(
    network.autoencoder_cost, inputs=INPUTS, sparsity=0.1, sparsity_weight=3, decay=3e-3
)
CLASSIFIER = partial(network.classifier_cost, examples=EXAMPLES, decay=1e-2)


def layers_between(*sizes):
    random = np.random.default_rng(1)
    return [random.normal(size=layer.shape) for layer in network.random_layers(sizes, random)]


@pytest.mark.parametrize(
    ("cost", "sizes"),
    [(AUTOENCODER, (5, 4, 5)), (CLASSIFIER, (5, 2)), (CLASSIFIER, (5, 4, 3, 2))],
    ids=["sparse autoencoder", "softmax", "fine-tuning"],
)
def test_gradient_agrees_with_finite_differences(cost, sizes):
    layers = layers_between(*sizes)
    for layer, gradient in zip(layers, cost(layers)[1], strict=True):
        for place in np.ndindex(layer.shape):
            layer[place] += 1e-6
            above = cost(layers)[0]
            layer[place] -= 2e-6
            below = cost(layers)[0]
            layer[place] += 1e-6
            assert gradient[place] == pytest.approx((above - below) / 2e-6, abs=1e-7)


def test_autoencoder_cost_is_error_plus_sparsity_plus_decay():
    encoder, decoder = layers_between(5, 4, 5)
    hidden = expit(INPUTS @ encoder[:-1] + encoder[-1])
    error = np.sum((hidden @ decoder[:-1] + decoder[-1] - INPUTS) ** 2) / (2 * len(INPUTS))
    active = hidden.mean(axis=0)
    divergence = np.sum(rel_entr(0.1, active) + rel_entr(0.9, 1 - active))
    decay = 3e-3 / 2 * (np.sum(encoder[:-1] ** 2) + np.sum(decoder[:-1] ** 2))
    assert AUTOENCODER([encoder, decoder])[0] == pytest.approx(error + 3 * divergence + decay)


def test_a_models_softmax_sees_the_mean_of_its_windows():
    (layer,) = layers_between(5, 2)
    means = np.array([INPUTS[:2].mean(axis=0), INPUTS[2], INPUTS[3:].mean(axis=0)])
    chances = softmax(means @ layer[:-1] + layer[-1], axis=1)[[0, 1, 2], [1, 0, 1]]
    cost, _ = network.classifier_cost([layer], EXAMPLES, decay=0)
    assert cost == pytest.approx(-EXAMPLES.weights @ np.log(chances))


def test_training_brings_the_mean_activation_to_the_sparsity():
    trained = network.minimise(AUTOENCODER, layers_between(5, 20, 5), 200, "Training", Job())
    assert network.forward(trained, INPUTS)[1].mean(axis=0) == pytest.approx(0.1, abs=0.02)
