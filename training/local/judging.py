"""Training the judge on labelled models, and running it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from decoygui.arrays import Floats
from training.local.batches import packed
from training.local.examples import Example
from training.local.feeding import MOST_MODELS, ROOM, answers_of, inputs_of, seen_in, split
from training.local.networks import reading

Target = Sequence[Example]

_GROUP_RESIDUES = 700  # models of one target go into a batch together, up to about this size


@dataclass(frozen=True)
class Recipe:
    steps: int
    real_share: float
    rate: float
    weight_decay: float = 0.05
    whole_weight: float = 0.5
    contrast_weight: float = 2.0
    pair_weight: float = 0.5


# Longer training helps only on generated models. Judges that stop at different points differ more.
ON_GENERATED = [Recipe(steps, 0.0, 3e-3) for steps in (1200, 2500, 5000)]
ON_REAL = Recipe(600, 0.3, 1.5e-3)  # shown more often, the few real targets are learned by heart


def read(network: keras.Model, examples: Sequence[Example]) -> None:
    """Give each example its reading, once, since the reader no longer learns."""
    reader = tf.function(keras.Model(network.input, reading(network)), reduce_retracing=True)
    for batch in packed(examples, len, ROOM):
        parts = split(reader(seen_in([example.seen() for example in batch])).numpy(), batch)
        for example, part in zip(batch, parts, strict=True):
            example.reading = part.astype(np.float16)


def train(
    network: keras.Model, real: Sequence[Target], generated: Sequence[Target], recipe: Recipe
) -> keras.Model:
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, recipe.steps, warmup_target=recipe.rate, warmup_steps=min(recipe.steps // 10, 200)
    )
    optimizer = keras.optimizers.AdamW(
        schedule, weight_decay=recipe.weight_decay, beta_2=0.98, global_clipnorm=1.0
    )

    @tf.function  # XLA is slower on layers this narrow
    def step(inputs: dict[str, Any], answers: dict[str, Any]) -> None:
        with tf.GradientTape() as tape:
            loss = _loss(network(inputs, training=True), answers, recipe)
        optimizer.apply(tape.gradient(loss, network.trainable_weights), network.trainable_weights)

    groups = _groups(real, generated, recipe, np.random.default_rng(recipe.steps))
    batches = packed(groups, lambda group: sum(map(len, group)), ROOM)
    for _, batch in zip(range(recipe.steps), batches, strict=False):
        inputs = inputs_of([example for group in batch for example in group])
        step(inputs, answers_of(batch, inputs["neighbours"]))
    return network


def judged(network: keras.Model, examples: Sequence[Example]) -> list[tuple[Floats, Floats]]:
    """Each example's two outputs from a panel."""
    found: dict[Example, tuple[Floats, Floats]] = {}
    run = tf.function(network, reduce_retracing=True)
    for batch in packed(examples, len, ROOM):
        local, whole = (values.numpy() for values in run(inputs_of(batch)))
        found |= zip(batch, zip(split(local, batch), whole, strict=False), strict=True)
    return [found[example] for example in examples]


def _loss(outputs: dict[str, Any], answers: dict[str, Any], recipe: Recipe) -> Any:
    local, labels = outputs["local"], answers["labels"]
    # Generated models have no residue that the native lacks, and certainty is hard to unlearn.
    squares = ops.square(local - labels * np.float32([1, 1, 0.95]))
    per_residue = labels[:, 2] * (squares[:, 0] + 0.3 * squares[:, 1]) + 0.1 * squares[:, 2]
    per_pair = ops.square(outputs["pairs"] - answers["pairs"]) * answers["known_pairs"]
    per_residue += recipe.pair_weight * ops.mean(per_pair, axis=1)
    errors = outputs["whole"][:, 1] * answers["coverage"] - answers["gdt_ts"]
    # What a target's models have wrong in common does not change their order.
    contrasts = ops.sum(answers["centring"] * errors, axis=1)
    per_model = recipe.whole_weight * ops.square(errors) + recipe.contrast_weight * contrasts**2
    return (ops.sum(per_residue * answers["weights"]) + ops.sum(per_model)) / 10


def _groups(
    real: Sequence[Target], generated: Sequence[Target], recipe: Recipe, random: np.random.Generator
) -> Iterator[list[Example]]:
    real = [target for target in real if 2 * max(map(len, target)) <= ROOM]
    shares = np.sqrt([min(len(target), 100) for target in real])
    while True:
        if random.random() < recipe.real_share:
            target = real[random.choice(len(real), p=shares / shares.sum())]
        else:
            target = generated[random.integers(len(generated))]
        count = min(len(target), 4, max(2, _GROUP_RESIDUES // len(target[0])))
        group = [target[at] for at in random.choice(len(target), count, replace=False)]
        if sum(map(len, group)) <= ROOM and min(map(len, group)) * MOST_MODELS >= ROOM:
            yield group
