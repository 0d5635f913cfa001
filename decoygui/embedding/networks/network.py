"""The autoencoder's layers."""

from math import prod
from typing import Any

import tensorflow as tf
from keras import ops

from decoygui.embedding.layout import Layout

Tensor = Any


class Network:
    """A view of one flat vector of weights as layers.

    It holds no variables. So one compiled graph serves every model of its layout, and nothing is
    left behind when a training ends.
    """

    def __init__(
        self, layout: Layout, weights: Tensor, dropout: float = 0.0, seed: Tensor = None
    ) -> None:
        self.layout = layout
        self._dropout = dropout
        self._seed = seed
        shapes = layout.shapes()
        ends = [0]
        for shape in shapes.values():
            ends.append(ends[-1] + prod(shape))
        parts = zip(shapes.items(), ops.split(weights, ends[1:-1]), strict=True)
        self._weights = {name: ops.reshape(part, shape) for (name, shape), part in parts}

    def kernel(self, half: str, layer: int | str) -> Tensor:
        if half == "decoder" and self.layout.tied:
            return ops.transpose(self.kernel("encoder", layer))
        return self._weights[f"{half}/{layer}/kernel"]

    def encode(self, inputs: Tensor) -> Tensor:
        return self._half("encoder", inputs)[0]

    def decode(self, codes: Tensor) -> Tensor:
        return self._half("decoder", codes)[0]

    def sample(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Random codes, and each one's divergence from the prior (Kingma and Welling, 2014)."""
        means, hidden = self._half("encoder", inputs)
        log_variances = self._dense("encoder", "spread", hidden)
        noise = tf.random.stateless_normal(ops.shape(means), self._next_seed())
        terms = ops.square(means) + ops.exp(log_variances) - 1 - log_variances
        return means + noise * ops.exp(log_variances / 2), ops.sum(terms, axis=1) / 2

    def skew(self) -> Tensor:
        """How far encoder times decoder is from the identity, on the smaller side of each layer."""
        total = 0.0
        for layer in range(self.layout.depth):
            into, back = self.kernel("encoder", layer), self.kernel("decoder", layer)
            side = min(into.shape)
            product = ops.matmul(into, back) if into.shape[0] == side else ops.matmul(back, into)
            total += ops.sum(ops.square(product - ops.eye(side))) / side
        return total

    def _half(self, half: str, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """What the encoder or decoder gives, and what its last layer was given."""
        layers = range(self.layout.depth)
        *hidden_layers, last = layers if half == "encoder" else reversed(layers)
        hidden = inputs
        if half == "encoder" and not hidden_layers:
            hidden = self._dropped(hidden)  # a vanilla network has only its inputs to drop
        for layer in hidden_layers:
            hidden = self._dropped(self._layer(half, layer, hidden))
        outputs = self._layer(half, last, hidden)
        if self.layout.bypass:
            outputs += ops.matmul(inputs, self.kernel(half, "bypass"))
        return outputs, hidden

    def _dense(self, half: str, layer: int | str, inputs: Tensor) -> Tensor:
        return ops.matmul(inputs, self.kernel(half, layer)) + self._weights[f"{half}/{layer}/bias"]

    def _layer(self, half: str, layer: int, inputs: Tensor) -> Tensor:
        sums = self._dense(half, layer, inputs)
        if not self.layout.activates(half, layer):
            return sums
        if getattr(self.layout, half) != "sigmoid":
            return sums * ops.where(sums > 0, 1.0, self._weights[f"{half}/{layer}/slope"])
        if (half, layer) == ("decoder", 0):
            return self._weights["decoder/0/reach"] * (2 * ops.sigmoid(sums) - 1)
        return ops.sigmoid(sums)

    def _dropped(self, units: Tensor) -> Tensor:
        if not self._dropout:
            return units
        return tf.nn.experimental.stateless_dropout(units, self._dropout, self._next_seed())

    def _next_seed(self) -> Tensor:
        """Keras's own random functions take no seed from a tensor."""
        self._seed += ops.convert_to_tensor([0, 1], self._seed.dtype)
        return self._seed
