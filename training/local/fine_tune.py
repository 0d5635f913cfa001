"""Training a judge on labelled models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from decoygui.arrays import Floats
from decoygui.scoring.local.surroundings import Surroundings
from training.local.batches import packed, padded
from training.local.examples import Example
from training.local.networks import judge, reading

Target = Sequence[Example]

ROOM = 2048  # residues in a batch
_MOST_MODELS = 48  # in a batch
_GROUP_RESIDUES = 700  # models of one target go into a batch together, up to about this size


@dataclass(frozen=True)
class Recipe:
    steps: int = 1300  # with more, it learns the few real targets by heart
    generated_share: float = 0.7
    rate: float = 3e-3
    weight_decay: float = 0.1
    whole_weight: float = 0.5
    contrast_weight: float = 2.0


def read(network: keras.Model, examples: Sequence[Example]) -> None:
    """Give each example its reading, once, since the reader no longer learns."""
    reader = tf.function(keras.Model(network.input, reading(network)), reduce_retracing=True)
    for batch in packed(examples, _size, ROOM):
        parts = _split(reader(_surroundings(batch)).numpy(), batch)
        for example, part in zip(batch, parts, strict=True):
            example.reading = part.astype(np.float16)


def fine_tune(
    real: Sequence[Target], generated: Sequence[Target], recipe: Recipe, seed: int
) -> keras.Model:
    keras.utils.set_random_seed(seed)
    network = judge()
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, recipe.steps, warmup_target=recipe.rate, warmup_steps=40
    )
    optimizer = keras.optimizers.AdamW(
        schedule, weight_decay=recipe.weight_decay, beta_2=0.98, global_clipnorm=1.0
    )

    @tf.function  # XLA is slower on layers this narrow
    def step(inputs: dict[str, Any], answers: dict[str, Any]) -> None:
        with tf.GradientTape() as tape:
            loss = _loss(network(inputs, training=True), answers, recipe)
        optimizer.apply(tape.gradient(loss, network.trainable_weights), network.trainable_weights)

    groups = _groups(real, generated, recipe, np.random.default_rng(seed))
    batches = packed(groups, lambda group: sum(map(_size, group)), ROOM)
    for _, batch in zip(range(recipe.steps), batches, strict=False):
        step(_inputs([example for group in batch for example in group]), _answers(batch))
    return network


def judged(network: keras.Model, examples: Sequence[Example]) -> list[tuple[Floats, Floats]]:
    """Each example's `local` and `whole` outputs."""
    found, run = {}, tf.function(network, reduce_retracing=True)
    for batch in packed(examples, _size, ROOM):
        outputs = {name: values.numpy() for name, values in run(_inputs(batch)).items()}
        for row, local in enumerate(_split(outputs["local"], batch)):
            found[batch[row]] = local, outputs["whole"][row]
    return [found[example] for example in examples]


def _loss(outputs: dict[str, Any], answers: dict[str, Any], recipe: Recipe) -> Any:
    local, labels = outputs["local"], answers["labels"]
    squares = ops.square(local - labels)
    per_residue = labels[:, 2] * (squares[:, 0] + 0.3 * squares[:, 1]) + 0.1 * squares[:, 2]
    errors = outputs["whole"][:, 1] * answers["coverage"] - answers["gdt_ts"]
    # What a target's models have wrong in common does not change their order.
    contrasts = ops.sum(answers["centring"] * errors, axis=1)
    per_model = recipe.whole_weight * ops.square(errors) + recipe.contrast_weight * contrasts**2
    return (ops.sum(per_residue * answers["weights"]) + ops.sum(per_model)) / 10


def _groups(
    real: Sequence[Target], generated: Sequence[Target], recipe: Recipe, random: np.random.Generator
) -> Iterator[list[Example]]:
    real = [target for target in real if 2 * max(map(_size, target)) <= ROOM]
    shares = np.sqrt([min(len(target), 100) for target in real])
    while True:
        if random.random() < recipe.generated_share:
            target = generated[random.integers(len(generated))]
        else:
            target = real[random.choice(len(real), p=shares / shares.sum())]
        count = min(len(target), 4, max(2, _GROUP_RESIDUES // _size(target[0])))
        group = [target[at] for at in random.choice(len(target), count, replace=False)]
        if sum(map(_size, group)) <= ROOM and min(map(_size, group)) * _MOST_MODELS >= ROOM:
            yield group


def _size(example: Example) -> int:
    return len(example.letters)


def _split(values: Floats, batch: Sequence[Example]) -> list[Floats]:
    return np.split(values, np.cumsum(list(map(_size, batch))))[:-1]


def _surroundings(batch: Sequence[Example]) -> dict[str, Any]:
    seen = Surroundings.joined([example.seen() for example in batch])
    return {name: padded(values, ROOM) for name, values in seen._asdict().items()}


def _inputs(batch: Sequence[Example]) -> dict[str, Any]:
    sizes = np.array(list(map(_size, batch)))
    owners = np.repeat(np.arange(len(batch)), sizes)
    members = np.zeros((max(_MOST_MODELS, len(batch)), ROOM), np.float32)
    members[owners, np.arange(len(owners))] = 1 / sizes[owners]
    generated = np.array([[example.generated] for example in batch], np.float32)[owners]
    readings = np.concatenate([example.reading for example in batch], dtype=np.float32)
    return _surroundings(batch) | {
        "reading": padded(readings, ROOM),
        "members": members,
        "generated": padded(generated, ROOM),
    }


def _answers(groups: Sequence[list[Example]]) -> dict[str, Any]:
    batch = [example for group in groups for example in group]
    targets = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    together = targets[:, None] == targets
    centring = np.zeros((_MOST_MODELS, _MOST_MODELS), np.float32)
    centring[: len(batch), : len(batch)] = np.eye(len(batch)) - together / together.sum(axis=1)
    sizes = np.array(list(map(_size, batch)))
    return {
        "labels": padded(np.concatenate([example.labels for example in batch]), ROOM),
        "weights": padded(np.repeat(1 / sizes, sizes).astype(np.float32), ROOM),
        "gdt_ts": padded(np.float32([example.gdt_ts for example in batch]), _MOST_MODELS),
        "coverage": padded(np.float32([example.coverage for example in batch]), _MOST_MODELS),
        "centring": centring,
    }
