"""The autoencoder paper's recipe as a plain Keras `fit`. It shares only the prepared decoys."""

import time
from dataclasses import dataclass
from itertools import pairwise

import keras
import numpy as np

from decoygui.embedding.preparation import Prepared

ACTIVATIONS = {
    "identity": keras.layers.Identity,
    "sigmoid": lambda: keras.layers.Activation("sigmoid"),
    "leaky-relu": lambda: keras.layers.LeakyReLU(0.3),
    "prelu": keras.layers.PReLU,
}


class Transposed(keras.layers.Layer):
    """A dense layer whose kernel is another's, transposed."""

    def __init__(self, twin, units):
        super().__init__()
        self.twin = twin
        self.bias = self.add_weight(shape=(units,), initializer="zeros")

    def call(self, inputs):
        return keras.ops.matmul(inputs, keras.ops.transpose(self.twin.kernel)) + self.bias


def plain_network(inputs, latent=2, tied=True, deep=True, encoder="prelu", decoder="prelu"):
    sizes = [inputs, *([250 if inputs < 250 else inputs + 30, 125] if deep else []), latent]
    layers, twins = [keras.Input((inputs,))], []
    for outer, inner in pairwise(sizes):
        twins.append((keras.layers.Dense(inner), outer))
        layers += [twins[-1][0], ACTIVATIONS[encoder]()]
    for twin, outer in reversed(twins):
        dense = Transposed(twin, outer) if tied else keras.layers.Dense(outer)
        layers += [dense, ACTIVATIONS[decoder]()]
    network = keras.Sequential(layers[:-1] if deep else layers)  # a linear output does better
    network.compile(keras.optimizers.Adam(0.008), "mse")
    return network


@dataclass
class Baseline:
    test_mse: float
    seconds: float
    epoch_seconds: float  # the median


def plain_fit(prepared: Prepared, epochs=100, seed=0, **design) -> Baseline:
    """Only for pools with no missing residues."""
    values, split = prepared.deviations.values, prepared.split
    train, validation, test = values[split.train], values[split.validation], values[split.test]
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
    times = [time.perf_counter()]
    clock = keras.callbacks.LambdaCallback(
        on_epoch_end=lambda *_: times.append(time.perf_counter())
    )
    network = plain_network(values.shape[1], **design)
    network.fit(
        train,
        train,
        batch_size=256,
        epochs=epochs,
        validation_data=(validation, validation),
        callbacks=[clock],
        verbose=0,
    )
    error = np.square(network(test).numpy() - test).mean(dtype=np.float64)
    return Baseline(float(error), times[-1] - times[0], float(np.median(np.diff(times))))
