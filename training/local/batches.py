"""Batches of one fixed size, so that a training step is traced once."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from decoygui.amino_acids import CA
from decoygui.arrays import Floats

Item = TypeVar("Item")

TRACE_SHARE = 0.12  # of the training structures are cut down to their C-alphas


def packed(items: Iterable[Item], size: Callable[[Item], int], room: int) -> Iterator[list[Item]]:
    """Fill a few batches at a time, and give up the fullest when an item fits in none."""
    batches: list[list[Item]] = [[] for _ in range(4)]
    used = np.zeros(len(batches), int)
    for item in items:
        fits = np.flatnonzero(used + size(item) <= room)
        index = fits[used[fits].argmax()] if len(fits) else used.argmax()
        if not len(fits):
            yield batches[index]
            batches[index], used[index] = [], 0
        batches[index].append(item)
        used[index] += size(item)
    yield from filter(None, batches)


def padded(values: NDArray[Any], room: int) -> NDArray[Any]:
    result = np.zeros((room, *values.shape[1:]), values.dtype)
    result[: len(values)] = values
    return result


def trace_only(atoms: Floats) -> Floats:
    trace = np.full_like(atoms, np.nan)
    trace[:, CA] = atoms[:, CA]
    return trace
