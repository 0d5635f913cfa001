"""Values to colours, with maps that colour-blind users can read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray

from decoygui.arrays import Bytes
from decoygui.columns import Column
from decoygui.gui.theme import DARK, colours

COLOUR_MAPS = {"Viridis": "viridis", "Cividis": "cividis", "Plasma": "plasma", "Blue-red": "CET-D1"}

# Okabe and Ito's set, with two of Paul Tol's in place of its yellow and black.
CATEGORIES = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999933", "#aa4499",
)  # fmt: skip
GREY = "#9aa0a8"

_EMPTY = 255  # the index of a missing value, and of the categories past the eighth
_SAMPLE = 20_000  # values that are enough to find a range


@cache
def colour_map(name: str = "Viridis", steps: int = 256) -> Bytes:
    """(steps, 4) RGBA, from low to high."""
    table = pg.colormap.get(COLOUR_MAPS[name]).getLookupTable(nPts=steps, alpha=True)
    return np.ascontiguousarray(table, np.uint8)


def map_for_points(name: str, steps: int = 256) -> Bytes:
    """Without the darkest end of a sequential map, where that would vanish on a dark ground."""
    lost = steps * 2 // 5 if colours() is DARK and name != "Blue-red" else 0
    return colour_map(name, steps + lost)[lost:]


@dataclass(frozen=True)
class Colouring:
    """An index for each value into 256 colours, and what a legend needs."""

    indices: Bytes
    palette: Bytes  # (256, 4) RGBA
    span: tuple[float, float] | None = None  # of a continuous scale, which is palette[:255]
    categories: tuple[tuple[str, int], ...] = ()  # otherwise each name and its index


def colour_column(column: Column, map_name: str = "Viridis") -> Colouring:
    if column.is_numeric and not column.name.endswith(("cluster", "near_native")):
        return colour_numbers(column.values, map_name)
    return colour_categories(column.values)


def colour_numbers(
    values: NDArray[Any], map_name: str = "Viridis", span: tuple[float, float] | None = None
) -> Colouring:
    """The default span leaves out 1% at each end, so that one clashing model cannot flatten it."""
    if span is None:
        sample = values.ravel()[:: values.size // _SAMPLE + 1]
        sample = sample[np.isfinite(sample)]
        low, high = np.percentile(sample, [1, 99], method="nearest") if len(sample) else (0, 1)
        span = (float(low), float(high))
    scaled = (values.astype(np.float32) - span[0]) * ((_EMPTY - 1) / (span[1] - span[0] or 1))
    np.clip(scaled, 0, _EMPTY - 1, out=scaled)
    scaled[np.isnan(scaled)] = _EMPTY
    palette = np.vstack([map_for_points(map_name, _EMPTY), rgba([GREY])])
    return Colouring(scaled.astype(np.uint8), palette, span)


def colour_categories(values: NDArray[Any]) -> Colouring:
    """The eight commonest values get a colour each."""
    sample = values[:: len(values) // _SAMPLE + 1]
    names, counts = np.unique(sample[(sample == sample) & (sample != "")], return_counts=True)
    common = names[np.sort(np.argsort(-counts, kind="stable")[: len(CATEGORIES)])]
    indices = np.full(len(values), _EMPTY, np.uint8)
    for index, name in enumerate(common):
        indices[values == name] = index
    categories = [
        (f"{name:g}" if isinstance(name, float) else str(name), index)
        for index, name in enumerate(common)
    ]
    if (indices == _EMPTY).any():
        categories.append(("others" if len(names) > len(common) else "none", _EMPTY))
    palette = np.repeat(rgba([GREY]), 256, axis=0)
    palette[: len(CATEGORIES)] = rgba(CATEGORIES)
    return Colouring(indices, palette, None, tuple(categories))


def rgba(names: Sequence[str], alpha: int = 255) -> Bytes:
    """(names, 4), from colours such as ``#0053d6``."""
    return np.array([[*bytes.fromhex(name[1:]), alpha] for name in names], np.uint8)
