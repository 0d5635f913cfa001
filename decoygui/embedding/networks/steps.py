"""Many steps of Adam as one XLA-compiled loop."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import tensorflow as tf
from keras import ops

from decoygui.embedding.batches import Batches
from decoygui.embedding.layout import Layout
from decoygui.embedding.networks.network import Network, Tensor

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-7  # Keras's defaults


class State(NamedTuple):
    """Flat vectors, all of one length."""

    weights: Tensor
    momentum: Tensor
    velocity: Tensor
    average: Tensor  # of recent weights


class Terms(NamedTuple):
    """What stays the same through a training."""

    learned: Tensor  # 1 for each weight that is learned, 0 for the others
    decays: Tensor  # of each weight, for each unit of learning rate
    averaging: Tensor  # the newest weights' share in the average
    penalty: Tensor  # the weight of the orthogonal or the variational term
    axes: Tensor  # from outputs to targets, or None where they are the same


@lru_cache(maxsize=64)
def compiled_steps(layout: Layout, dropout: float) -> Callable[..., State]:
    """A function of a `State`, `Batches`, the rate of each step, how many to take, and `Terms`."""

    def loss_of(weights: Tensor, batch: Batches, terms: Terms) -> Tensor:
        network = Network(layout, weights, dropout, batch.seeds)
        penalty = network.skew() if layout.orthogonal else 0.0
        if layout.variational:
            codes, divergences = network.sample(batch.inputs)
            penalty = ops.sum(ops.sum(batch.shares, axis=1) * divergences) / ops.sum(batch.shares)
        else:
            codes = network.encode(batch.inputs)
        outputs = network.decode(codes)
        if terms.axes is not None:
            outputs = ops.matmul(outputs, terms.axes)
        targets = batch.inputs if batch.targets is None else batch.targets
        return ops.sum(batch.shares * ops.square(outputs - targets)) + terms.penalty * penalty

    def step(state: State, batch: Batches, rate: Tensor, terms: Terms) -> State:
        with tf.GradientTape() as tape:
            tape.watch(state.weights)
            loss = loss_of(state.weights, batch, terms)
        gradient = tape.gradient(loss, state.weights) * terms.learned
        momentum = state.momentum + (gradient - state.momentum) * (1 - BETA_1)
        velocity = state.velocity + (ops.square(gradient) - state.velocity) * (1 - BETA_2)
        direction = momentum / (ops.sqrt(velocity) + EPSILON) + terms.decays * state.weights
        weights = state.weights - rate * direction
        average = state.average + (weights - state.average) * terms.averaging
        return State(weights, momentum, velocity, average)

    def steps(state: State, batches: Batches, rates: Tensor, count: Tensor, terms: Terms) -> State:
        def advance(index: Tensor, state: State) -> tuple[Tensor, State]:
            batch = Batches._make(None if part is None else part[index] for part in batches)
            return index + 1, step(state, batch, rates[index], terms)

        last: State = tf.while_loop(lambda index, _: index < count, advance, (0, state))[1]
        return last

    compiled: Callable[..., State] = tf.function(steps, jit_compile=True, autograph=False)
    return compiled
