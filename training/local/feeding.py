"""A batch of examples as the arrays that the judge takes, and the answers that it should give."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from decoygui.amino_acids import CA
from decoygui.arrays import Floats, Ints
from decoygui.scoring.local.packing import packing
from decoygui.scoring.local.surroundings import Surroundings
from training.local.batches import padded
from training.local.examples import Example

ROOM = 2048  # residues in a batch
MOST_MODELS = 48

Arrays = dict[str, Any]


def seen_in(parts: Sequence[Surroundings]) -> Arrays:
    seen = Surroundings.joined(parts)
    return {name: padded(values, ROOM) for name, values in seen._asdict().items()}


def inputs_of(batch: Sequence[Example]) -> Arrays:
    sizes, parts = np.array(list(map(len, batch))), [example.seen() for example in batch]
    owners = np.repeat(np.arange(len(batch)), sizes)
    members = np.zeros((max(MOST_MODELS, len(batch)), ROOM), np.float32)
    members[owners, np.arange(len(owners))] = 1 / sizes[owners]
    packings = [
        packing(example.atoms, example.letters, example.places, part.neighbours)
        for example, part in zip(batch, parts, strict=True)
    ]
    return seen_in(parts) | {
        "reading": _end_to_end([example.reading for example in batch]),
        "packing": _end_to_end(packings),
        "members": members,
        "real": _end_to_end([np.full((len(example), 1), example.real) for example in batch]),
    }


def answers_of(groups: Sequence[list[Example]], neighbours: Ints) -> Arrays:
    """The models of a group are of one target."""
    batch = [example for group in groups for example in group]
    targets = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    together = targets[:, None] == targets
    centring = np.zeros((MOST_MODELS, MOST_MODELS), np.float32)
    centring[: len(batch), : len(batch)] = np.eye(len(batch)) - together / together.sum(axis=1)
    ours = _distances([example.atoms[:, CA] for example in batch], neighbours)
    change = np.abs(ours - _distances([example.native for example in batch], neighbours))
    return {
        "labels": _end_to_end([example.labels for example in batch]),
        "pairs": sum((change < limit) * np.float32(0.25) for limit in (0.5, 1, 2, 4)),
        "known_pairs": np.isfinite(change).astype(np.float32),
        "weights": _end_to_end([np.full(len(example), 1 / len(example)) for example in batch]),
        "gdt_ts": padded(np.float32([example.gdt_ts for example in batch]), MOST_MODELS),
        "coverage": padded(np.float32([example.coverage for example in batch]), MOST_MODELS),
        "centring": centring,
    }


def split(values: Floats, batch: Sequence[Example]) -> list[Floats]:
    return np.split(values, np.cumsum(list(map(len, batch))))[:-1]


def _end_to_end(parts: Sequence[Any]) -> Floats:
    return padded(np.concatenate(parts, dtype=np.float32), ROOM)


def _distances(traces: Sequence[Floats], neighbours: Ints) -> Floats:
    axes = _end_to_end(traces).T.copy()
    return np.sqrt(sum(np.square(axis[neighbours] - axis[:, None]) for axis in axes))
