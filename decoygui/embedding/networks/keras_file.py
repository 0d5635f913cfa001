"""A trained encoder as a model of Keras's own layers, which opens without decoygui."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from decoygui.arrays import Bools, Floats
from decoygui.embedding.lesson import Learned
from decoygui.embedding.networks.network import Tensor
from decoygui.embedding.preparation import Frame
from decoygui.embedding.weights import named


def save_encoder(learned: Learned, frame: Frame, path: Path) -> None:
    """It takes (models, residues, 3) C-alphas in angstroms, in any pose, and gives their codes."""
    ca = keras.Input((len(frame.residues), 3), name="ca")
    centre = frame.reference[frame.anchors].mean(axis=0)
    laid = layers.Flatten()(_superposed(ca, frame.reference - centre, frame.anchors))

    features = learned.features
    mean = (frame.reference - centre).ravel() + features.mean
    axes = np.eye(len(mean)) if features.axes is None else features.axes.T
    inputs = _dense(laid, axes / features.scale, -mean @ axes / features.scale)
    keras.Model(ca, _encoded(inputs, learned), name="encoder").save(path)


def _superposed(ca: Tensor, reference: Floats, anchors: Bools) -> Tensor:
    """Kabsch's rotation onto a reference whose anchors are centred."""
    by_axis = layers.Permute((2, 1))(ca)
    centre = layers.Permute((2, 1))(_dense(by_axis, anchors[:, None] / anchors.sum()))
    left, _, right = ops.linalg.svd(_dense(by_axis, reference * anchors[:, None]))
    turn = ops.matmul(left, right)
    # Where that is a reflection, the weakest axis is turned back.
    mirrored = layers.Reshape((1, 1))(1 - ops.expand_dims(ops.sign(ops.linalg.det(turn)), 1))
    return ops.matmul(ca - centre, turn - mirrored * ops.matmul(left[:, :, 2:], right[:, 2:]))


def _encoded(inputs: Tensor, learned: Learned) -> Tensor:
    layout, weights = learned.layout, named(learned.layout, learned.weights)
    hidden = inputs
    for layer in range(layout.depth):
        name = f"encoder/{layer}"
        hidden = _dense(hidden, weights[f"{name}/kernel"], weights[f"{name}/bias"])
        if f"{name}/slope" in weights:
            hidden = _applied(layers.PReLU(), hidden, weights[f"{name}/slope"])
        elif layout.activates("encoder", layer):
            hidden = layers.Activation("sigmoid")(hidden)
    if layout.bypass:
        hidden = layers.Add()([hidden, _dense(inputs, weights["encoder/bypass/kernel"])])
    return hidden


def _dense(inputs: Tensor, kernel: Floats, *bias: Floats) -> Tensor:
    return _applied(layers.Dense(kernel.shape[1], use_bias=bool(bias)), inputs, kernel, *bias)


def _applied(layer: Any, inputs: Tensor, *weights: Floats) -> Tensor:
    outputs = layer(inputs)
    layer.set_weights(list(weights))
    return outputs
