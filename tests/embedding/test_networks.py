"""The compiled networks against plain Keras, and the paper's claims about them."""

import numpy as np
import pytest

from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.layout import layout_of
from decoygui.embedding.preparation import prepare
from decoygui.embedding.settings import TrainSettings
from decoygui.embedding.weights import named, random_weights
from decoygui.jobs.job import Job
from tests.hinges import LENGTH, two_hinge_pool

PREPARED = prepare(two_hinge_pool(), 0, Job())
TRAIN = PREPARED.deviations.take(PREPARED.split.train)


def fit(**settings):
    return Autoencoder(recipe="paper", **settings).fit_prepared(PREPARED, Job())


def arrays_of(model):
    return named(model.learned_.layout, model.learned_.weights)


def test_the_papers_widths_follow_the_proteins_length():
    settings = TrainSettings(recipe="paper")
    assert layout_of(settings, 53).widths == (159, 250, 125, 2, 125, 250, 159)
    assert layout_of(settings, 146).widths == (438, 468, 125, 2, 125, 468, 438)


@pytest.mark.parametrize("tying", ["tied", "untied"])
@pytest.mark.parametrize("architecture", ["deep", "vanilla"])
@pytest.mark.parametrize("activation", ["prelu", "sigmoid", "leaky-relu"])
def test_weights_are_counted_as_keras_counts_them(tying, architecture, activation):
    from benchmarks.plain_keras import plain_network

    settings = TrainSettings(
        recipe="paper", tying=tying, architecture=architecture, decoder=activation
    )
    peer = plain_network(90, 2, tying == "tied", architecture == "deep", decoder=activation)
    assert layout_of(settings, LENGTH).weight_count == peer.count_params()


def test_the_paper_recipe_takes_the_same_steps_as_plain_keras():
    from benchmarks.plain_keras import plain_network

    model = fit(epochs=4, decoder="leaky-relu", seed=4)
    layout = model.learned_.layout
    start = named(layout, random_weights(layout, TRAIN.values, np.random.default_rng([4, 0])))
    peer = plain_network(3 * LENGTH, decoder="leaky-relu")
    for layer in range(3):
        peer.layers[2 * layer].kernel.assign(start[f"encoder/{layer}/kernel"])
    for _ in range(4):
        peer.train_on_batch(TRAIN.values, TRAIN.values)
    ours = model.rebuild(model.encode(TRAIN, Job()), Job())
    assert ours.std(axis=0).max() > 0.1
    np.testing.assert_allclose(ours, peer(TRAIN.values).numpy(), atol=0.01)


def test_a_linear_vanilla_model_reaches_pcas_error():
    model = fit(architecture="vanilla", encoder="identity", decoder="identity", epochs=400)
    test = PREPARED.deviations.take(PREPARED.split.test)
    assert model.mse(test, Job()) == pytest.approx(model.pca_.mse(test, Job()), rel=0.02)


def test_tied_weights_are_transposes():
    model = fit(encoder="identity", decoder="identity", epochs=5)
    arrays, unit = arrays_of(model), np.eye(2, dtype=np.float32)
    encoder = np.linalg.multi_dot([arrays[f"encoder/{layer}/kernel"] for layer in range(3)])
    decoder = model.rebuild(unit, Job()) - model.rebuild(0 * unit, Job())
    np.testing.assert_allclose(decoder, encoder.T, atol=1e-5)


def test_the_orthogonal_product_nears_the_identity():
    arrays = arrays_of(fit(architecture="orthogonal", encoder="sigmoid", decoder="sigmoid"))
    for layer in range(3):
        into, back = arrays[f"encoder/{layer}/kernel"], arrays[f"decoder/{layer}/kernel"]
        product = min(into @ back, back @ into, key=len)
        assert np.abs(product - np.eye(len(product))).max() < 0.1


def test_a_last_sigmoid_reaches_deviations_of_either_sign_and_any_size():
    model = fit(architecture="vanilla", decoder="sigmoid", encoder="identity")
    rebuilt = model.rebuild(model.encode(TRAIN, Job()), Job())
    assert rebuilt.min() < -3 < 3 < rebuilt.max()
    assert model.mse(TRAIN, Job()) < 0.7 * TRAIN.values.var(axis=0).mean()
