"""A network's weights, as one flat vector, before training."""

from math import prod

import numpy as np

from decoygui.arrays import Floats
from decoygui.embedding.layout import Layout

SLOPES = {"identity": 1.0, "leaky-relu": 0.3, "prelu": 0.0}  # PReLU starts as in Keras
_BENDS = 0.5
_HEADROOM = 1.1  # a sigmoid never gets to its ends
_FIRST_LOG_VARIANCE = -4.0  # a variational code starts sharp, so that the decoder heeds it


def named(layout: Layout, weights: Floats) -> dict[str, Floats]:
    """Views of the flat vector, by the names in `Layout.shapes`."""
    shapes = layout.shapes()
    parts = np.split(weights, np.cumsum([prod(shape) for shape in shapes.values()])[:-1])
    return {name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=True)}


def flat(layout: Layout, values: dict[str, float]) -> Floats:
    """A vector with the given value for all the weights of each name, and zero for the others."""
    sizes = [prod(shape) for shape in layout.shapes().values()]
    return np.repeat(np.array([values.get(name, 0) for name in layout.shapes()], np.float32), sizes)


def random_weights(layout: Layout, inputs: Floats, random: np.random.Generator) -> Floats:
    """Keras's defaults: Glorot's uniform kernels and zero biases."""
    weights = flat(layout, {"encoder/spread/bias": _FIRST_LOG_VARIANCE})
    for name, array in named(layout, weights).items():
        half, layer, part = name.split("/")
        if part == "kernel" and layer != "spread":
            array[:] = random.uniform(-1, 1, array.shape) * np.sqrt(6 / sum(array.shape))
        elif part == "slope":
            array[:] = SLOPES[getattr(layout, half)]
        elif part == "reach":
            array[:] = _HEADROOM * np.maximum(inputs.max(axis=0), -inputs.min(axis=0))
    return weights


def start_as_pca(layout: Layout, weights: Floats, random: np.random.Generator) -> None:
    """Make a network whose inputs are principal components pass on the leading ones."""
    arrays = named(layout, weights)
    linear = "bypass" if layout.bypass else "0"
    for name, array in arrays.items():
        half, layer, part = name.split("/")
        if (layer, part) == (linear, "kernel"):
            array[:] = np.eye(*array.shape)
        elif (layer, part) == (linear, "slope") and layout.learns(name):
            array[:] = 1
        elif part == "kernel" and layer != "spread" and not layout.activates(half, int(layer)):
            array[:] = 0
    if layout.bypass and not layout.tied:
        # With zero biases, every unit that reads the code would bend at its origin.
        bias = arrays[f"decoder/{layout.depth - 1}/bias"]
        bias[:] = random.normal(size=bias.shape) * _BENDS
