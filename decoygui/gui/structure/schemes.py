"""Ways to colour residues. Each gives (..., residues, 4) RGBA and its legend."""

from functools import cache

import numpy as np
import pyqtgraph as pg

from decoygui.arrays import Bytes, Ints, Texts
from decoygui.columns import Better, Column
from decoygui.gui.colouring import CATEGORIES, GREY, colour_numbers, rgba
from decoygui.gui.structure.legend import Legend
from decoygui.residues import Residues

PLDDT, LOCAL_LDDT = "plddt", "local_lddt"
_TITLES = {PLDDT: "pLDDT", LOCAL_LDDT: "predicted lDDT", "lddt": "lDDT"}

# The bands of the AlphaFold database.
_PLDDT_EDGES = (50, 70, 90)
_PLDDT_BANDS = (
    ("< 50", "#ff7d45"),
    ("50–70", "#ffdb13"),
    ("70–90", "#65cbf3"),
    ("> 90", "#0053d6"),
)


def by_position(residues: Residues) -> tuple[Bytes, Legend]:
    """Each chain runs from blue at its N-terminus to red at its C-terminus."""
    rainbow = _rainbow()
    steps = [np.linspace(0, len(rainbow) - 1, s.stop - s.start) for s in residues.chain_spans()]
    return rainbow[np.concatenate(steps).astype(int)], Legend(scale=rainbow, ends=("N", "C"))


def by_chain(residues: Residues) -> tuple[Bytes, Legend]:
    spans = residues.chain_spans()
    colours = [CATEGORIES[index % len(CATEGORIES)] for index in range(len(spans))]
    names = [residues.chains[span.start] or "unnamed" for span in spans]
    named = tuple(zip(names[: len(CATEGORIES)], colours, strict=False))
    lengths = [span.stop - span.start for span in spans]
    return np.repeat(rgba(colours), lengths, axis=0), Legend("Chain", named)


def by_model(residues: Residues, names: Texts | Ints, title: str = "") -> tuple[Bytes, Legend]:
    colours = np.repeat(rgba(CATEGORIES[: len(names)])[:, None], len(residues), axis=1)
    return colours, Legend(title, tuple(zip(map(str, names), CATEGORIES, strict=False)))


def by_value(column: Column, span: tuple[float, float]) -> tuple[Bytes, Legend]:
    """Empty values are grey."""
    values = column.values
    if column.name == PLDDT:
        bands = np.where(np.isnan(values), -1, np.digitize(values, _PLDDT_EDGES))
        colours = rgba([*(colour for _, colour in _PLDDT_BANDS), GREY])
        return colours[bands], Legend(title_of(column), _PLDDT_BANDS[::-1])
    scale = _good_to_bad()[:: -1 if column.better == Better.HIGHER else 1].copy()
    colours = np.vstack([scale, rgba([GREY])])[colour_numbers(values, span=span).indices]
    ends = (f"{span[0]:.3g}", f"{span[1]:.3g} {column.unit}".strip())
    return colours, Legend(title_of(column), scale=scale, ends=ends)


def span_of(column: Column) -> tuple[float, float]:
    """One range for the whole pool, so that a colour means the same in every model."""
    if column.name == PLDDT:
        return 0, 100
    if column.name.endswith("lddt"):
        return 0, 1
    sample = column.values[:: len(column.values) // 200 + 1]
    low, high = colour_numbers(sample).span or (0, 1)
    if low >= 0 and 0.5 < high <= 1:
        return 0, 1
    return min(low, 0), float(f"{high:.2g}") if high > min(low, 0) else low + 1


def title_of(column: Column) -> str:
    return _TITLES.get(column.name, column.name.replace("_", " "))


@cache
def _rainbow() -> Bytes:
    table = pg.colormap.get("turbo").getLookupTable(0.08, 0.92, 256, alpha=True)
    return np.ascontiguousarray(table, np.uint8)


@cache
def _good_to_bad() -> Bytes:
    """Blue is good, as in pLDDT. The dark end of a plot's colour map would hide the lighting."""
    stops = ["#2f74c0", "#8ecbe8", "#fbe08a", "#f79a55", "#d7302a"]
    return np.asarray(pg.ColorMap(None, stops).getLookupTable(nPts=255, alpha=True), np.uint8)
