"""From decoys to codes and back, with weights that stay as they are."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import tensorflow as tf
from keras import ops
from numpy.typing import NDArray

from decoygui.arrays import Floats
from decoygui.embedding.examples import Examples
from decoygui.embedding.layout import Layout
from decoygui.embedding.lesson import Learned
from decoygui.embedding.networks.network import Network, Tensor

BLOCK = 256  # rows at a time: each other shape would be compiled anew
_DESCENTS = 8
_FIRST_STRIDE, _LONGER, _SHORTER = 0.2, 1.5, 0.3


def encode(learned: Learned, examples: Examples) -> Floats:
    graph, weights = learned.layout.graph(), tf.constant(learned.weights)
    codes = _in_blocks(lambda inputs: _compiled(graph, "encode")(weights, inputs), examples.inputs)
    if learned.landmarks is None:
        return codes
    landmarks = tf.constant(learned.landmarks), tf.constant(decode(learned, learned.landmarks))
    whole = examples.targets is None
    axes = None if whole else tf.constant(learned.features.axes)

    def refine(codes: Floats, inputs: Floats, *partial: Floats) -> Tensor:
        targets, present = partial or (inputs, None)
        return _compiled_refinement(graph)(
            weights, landmarks, codes, inputs, targets, present, axes
        )

    partial = [part for part in (examples.targets, examples.present) if part is not None]
    return _in_blocks(refine, codes, examples.inputs, *partial)


def decode(learned: Learned, codes: Floats) -> Floats:
    """The network's outputs."""
    graph, weights = learned.layout.graph(), tf.constant(learned.weights)
    return _in_blocks(lambda block: _compiled(graph, "decode")(weights, block), codes)


def _in_blocks(function: Callable[..., Tensor], *arrays: NDArray[Any]) -> Floats:
    count, results = len(arrays[0]), []
    for start in range(0, max(count, 1), BLOCK):
        blocks = [array[start : start + BLOCK] for array in arrays]
        if start + BLOCK > count:
            blocks = [np.resize(block, (BLOCK, block.shape[1])) for block in blocks]
        results.append(function(*blocks).numpy())
    return np.concatenate(results)[:count]


@lru_cache(maxsize=128)
def _compiled(layout: Layout, half: str) -> Tensor:
    def run(weights: Tensor, values: Tensor) -> Tensor:
        return getattr(Network(layout, weights), half)(values)

    return tf.function(run, jit_compile=True, autograph=False)


@lru_cache(maxsize=64)
def _compiled_refinement(layout: Layout) -> Tensor:
    """An encoder guesses a new decoy's code. Descending on the decoder's error corrects the guess.

    Each decoy starts from its encoder's code or its nearest landmark, whichever is better, and
    takes only steps that lower its error.
    """

    def refine(
        weights: Tensor,
        landmarks: tuple[Tensor, Tensor],
        guesses: Tensor,
        inputs: Tensor,
        targets: Tensor,
        present: Tensor,
        axes: Tensor,
    ) -> Tensor:
        network, (places, rebuilt) = Network(layout, weights), landmarks
        closeness = ops.matmul(inputs, ops.transpose(rebuilt)) - ops.sum(rebuilt**2, axis=1) / 2
        nearest = ops.take(places, ops.argmax(closeness, axis=1), axis=0)

        def attempt(
            turn: Tensor, codes: Tensor, errors: Tensor, slopes: Tensor, strides: Tensor
        ) -> Tensor:
            tried = ops.where(turn == 1, nearest, codes - strides * slopes)
            with tf.GradientTape() as tape:
                tape.watch(tried)
                outputs = network.decode(tried)
                gaps = (outputs if axes is None else ops.matmul(outputs, axes)) - targets
                gaps = gaps if present is None else ops.where(present, gaps, 0.0)
                found = ops.sum(ops.square(gaps), axis=1, keepdims=True)
            better = found < errors
            return (
                turn + 1,
                ops.where(better, tried, codes),
                ops.where(better, found, errors),
                ops.where(better, tape.gradient(found, tried), slopes),
                ops.where(turn < 2, strides, strides * ops.where(better, _LONGER, _SHORTER)),
            )

        unknown, strides = ops.full((BLOCK, 1), np.inf), ops.full((BLOCK, 1), _FIRST_STRIDE)
        start = (0, guesses, unknown, ops.zeros_like(guesses), strides)
        return tf.while_loop(lambda turn, *_: turn < 2 + _DESCENTS, attempt, start)[1]

    return tf.function(refine, jit_compile=True, autograph=False)
