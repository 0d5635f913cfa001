"""The batches of a training, drawn here so that one seed gives one result on any device."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.embedding.examples import Examples
from decoygui.embedding.recipes import Recipe


class Batches(NamedTuple):
    """A run of steps. Its shape does not depend on the pool's size, so neither does compiling."""

    inputs: Floats  # (steps, batch, inputs)
    targets: Floats | None  # None where they are the inputs
    shares: Floats  # of each squared error in its step's loss; zero for padding and what is missing
    seeds: Ints  # (steps, 2)


class Feed:
    def __init__(
        self, examples: Examples, recipe: Recipe, steps: int, random: np.random.Generator
    ) -> None:
        self._examples, self._recipe, self._random = examples, recipe, random
        self._shape = (steps, recipe.batch_size)
        if recipe.noise:
            # Fresh normal numbers for every batch would cost a third as much as training on it.
            shape = (2 * steps * recipe.batch_size + 4096, examples.inputs.shape[1])
            spread = np.sqrt(np.square(examples.inputs).mean())
            self._noise = random.standard_normal(shape, np.float32) * (recipe.noise * spread)

    def epoch(self) -> Iterator[tuple[Batches, int]]:
        """Each run, with how many of its steps are more than padding."""
        shuffles = [
            self._random.permutation(len(self._examples)) for _ in range(self._recipe.passes)
        ]
        order, size = np.concatenate(shuffles), self._shape[0] * self._shape[1]
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            yield self._batches(rows), -(-len(rows) // self._recipe.batch_size)

    def _batches(self, rows: Ints) -> Batches:
        padded = np.resize(rows, self._shape)
        chosen = self._examples.take(padded)
        if self._recipe.blending:
            others = self._examples.take(
                self._random.integers(len(self._examples), size=self._shape)
            )
            ways = self._random.random((*self._shape, 1), np.float32) * self._recipe.blending
            chosen = _blended(chosen, others, ways)
        inputs, targets = chosen.inputs, chosen.targets
        real = (np.arange(padded.size) < len(rows)).reshape(*self._shape, 1)
        if chosen.present is None:
            counted, counts = real, real.sum(axis=(1, 2), keepdims=True) * inputs.shape[2]
        else:
            counted = real & chosen.present
            counts = counted.sum(axis=(1, 2), keepdims=True)
        shares = counted / np.maximum(counts, 1).astype(np.float32)
        if self._recipe.noise:
            start = self._random.integers(len(self._noise) - padded.size)
            targets = inputs if targets is None else targets
            inputs = inputs + self._noise[start : start + padded.size].reshape(inputs.shape)
        seeds = self._random.integers(2**30, size=(len(inputs), 2), dtype=np.int32)
        return Batches(inputs, targets, shares, seeds)


def _blended(these: Examples, those: Examples, ways: Floats) -> Examples:
    """Points between decoys, so that the network stays near linear where it has none to go by."""
    inputs = these.inputs + ways * (those.inputs - these.inputs)
    if these.targets is None or those.targets is None:
        return replace(these, inputs=inputs)
    assert these.present is not None and those.present is not None
    targets = these.targets + ways * (those.targets - these.targets)
    return Examples(inputs, targets, these.present & those.present, these.lost)
