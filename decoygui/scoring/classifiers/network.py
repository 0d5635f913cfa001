"""Sigmoid layers, their two costs, and L-BFGS.

A layer is one (inputs + 1, outputs) array whose last row is the bias. These networks are small and
are trained on whole batches, so numpy is enough and scoring needs no TensorFlow.
"""

from collections.abc import Callable, Sequence
from itertools import count, pairwise
from typing import Any

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.jobs.job import Job
from decoygui.scoring.classifiers.examples import Examples
from decoygui.scoring.learner import FitStep

Layers = Sequence[Floats]
Cost = Callable[[Layers], tuple[float, Layers]]  # the value, and its gradient for each layer


def model_means(values: Floats, counts: Ints) -> Floats:
    """Average (windows, columns) values over each model's windows."""
    sums = np.add.reduceat(values, np.cumsum(counts) - counts, axis=0)
    return sums / counts[:, None].astype(values.dtype)


def sigmoid(values: Floats) -> Floats:
    result = np.tanh(values / 2)  # unlike exp, it cannot overflow
    result += 1
    result /= 2
    return result


def random_layers(sizes: Sequence[int], random: np.random.Generator) -> list[Floats]:
    layers: list[Floats] = []
    for inputs, outputs in pairwise(sizes):
        limit = np.sqrt(6 / (inputs + outputs + 1))
        weights = random.uniform(-limit, limit, (inputs, outputs))
        layers.append(np.vstack([weights, np.zeros(outputs)], dtype=np.float32))
    return layers


def flattened(layers: Layers) -> Floats:
    return np.concatenate([layer.ravel() for layer in layers])


def layers_of(flat: Floats, shapes: Sequence[Sequence[int]]) -> list[Floats]:
    ends = np.cumsum([rows * columns for rows, columns in shapes])
    parts = np.split(flat.astype(np.float32, copy=False), ends[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def forward(layers: Layers, inputs: Floats, linear_top: bool = True) -> list[Floats]:
    """The inputs, and then what each layer gives."""
    values = [inputs]
    for depth, layer in enumerate(layers, 1):
        sums = values[-1] @ layer[:-1]
        sums += layer[-1]
        values.append(sums if linear_top and depth == len(layers) else sigmoid(sums))
    return values


def log_odds(outputs: Floats, counts: Ints) -> Floats:
    """(models,) for good against bad, from the (windows, 2) inputs of the softmax."""
    bad, good = model_means(outputs, counts).T
    odds: Floats = good - bad
    return odds


def classifier_cost(layers: Layers, examples: Examples, decay: float) -> tuple[float, Layers]:
    """Cross-entropy of a two-class softmax over the mean of each model's windows."""
    values = forward(layers, examples.inputs)
    odds = log_odds(values[-1], examples.counts)
    loss = examples.weights @ np.logaddexp(0, np.where(examples.good, -odds, odds))
    slope = examples.weights * (sigmoid(odds) - examples.good) / examples.counts
    error = np.repeat(np.outer(slope, [-1, 1]).astype(odds.dtype), examples.counts, axis=0)
    return _with_decay(float(loss), _backward(layers, values, error), layers, decay)


def autoencoder_cost(
    layers: Layers, inputs: Floats, sparsity: float, sparsity_weight: float, decay: float
) -> tuple[float, Layers]:
    """Equations 4 to 7 of the paper. Principal components are unbounded, so the top is linear."""
    values = forward(layers, inputs)
    error = values[2] - inputs
    active = np.clip(values[1].mean(axis=0), 1e-6, 1 - 1e-6)
    too_low, too_high = sparsity / active, (1 - sparsity) / (1 - active)
    divergence = np.sum(sparsity * np.log(too_low) + (1 - sparsity) * np.log(too_high))
    loss = np.vecdot(error, error).mean(dtype=float) / 2 + sparsity_weight * divergence
    error /= len(inputs)
    push = sparsity_weight * (too_high - too_low) / len(inputs)
    return _with_decay(float(loss), _backward(layers, values, error, push), layers, decay)


def _backward(
    layers: Layers, values: Sequence[Floats], error: Floats, push: Floats | None = None
) -> list[Floats]:
    """`error` is the cost's slope at the top, and `push` any further slope at a hidden layer."""
    gradients: list[Floats] = []
    for depth in reversed(range(len(layers))):
        below = values[depth]
        gradients.insert(0, np.vstack([below.T @ error, error.sum(axis=0)]))
        if depth:
            error = error @ layers[depth][:-1].T
            if push is not None:
                error += push
            error *= below
            error *= 1 - below
    return gradients


def _with_decay(
    loss: float, gradients: Layers, layers: Layers, decay: float
) -> tuple[float, Layers]:
    for gradient, layer in zip(gradients, layers, strict=True):
        loss += decay / 2 * float(np.vdot(layer[:-1], layer[:-1]))
        gradient[:-1] += decay * layer[:-1]
    return loss, gradients


def minimise(cost: Cost, layers: Layers, iterations: int, stage: str, job: Job) -> list[Floats]:
    """Run L-BFGS from these layers. A job that is stopping keeps what it has after one step."""
    from scipy.optimize import minimize

    shapes = [layer.shape for layer in layers]
    steps = count(1)

    def value_and_slope(flat: Floats) -> tuple[float, Floats]:
        loss, gradients = cost(layers_of(flat, shapes))
        return loss, flattened(gradients).astype(float)

    def report(intermediate_result: Any) -> None:  # SciPy goes by this argument's name
        job.publish(FitStep(stage, next(steps), float(intermediate_result.fun)))
        job.advance()
        if job.stopping.is_set():
            raise StopIteration

    job.stage(stage, iterations)
    start, options = flattened(layers).astype(float), {"maxiter": iterations}
    result = minimize(
        value_and_slope, start, jac=True, method="L-BFGS-B", callback=report, options=options
    )
    return layers_of(result.x, shapes)
