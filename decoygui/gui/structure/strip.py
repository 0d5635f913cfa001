"""One model along its sequence: a bar for each residue, over its helices and strands."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

from decoygui.arrays import Bools, Bytes, Floats, Ints
from decoygui.columns import Column
from decoygui.geometry.secondary_structure import Secondary, secondary_structure, stretches
from decoygui.gui.colouring import rgba
from decoygui.gui.structure.residue_plot import ResiduePlot
from decoygui.gui.structure.scene import Shape
from decoygui.gui.structure.schemes import title_of
from decoygui.gui.theme import colours

_BAR_PIXELS = 100  # rows of the image; the track of helices and strands lies under them
_TRACK_PIXELS = 30
_HALF_HEIGHTS = np.array([2.5, 10, 6])  # in the track, by kind of residue
_ARROW = (13, 2)  # over a strand's last two residues
_COLUMNS = 600  # of the image, where the chain is short enough to give each residue several
_HEADROOM = 0.45  # of the bars' height, for the title


class ResidueStrip(ResiduePlot):
    def __init__(self, name: str) -> None:
        super().__init__(name, ("bottom",))
        self.column: Column | None = None
        self._kinds: Ints = np.zeros(0, int)
        self._mask: Bools = np.zeros(0, bool)
        self._span = (0.0, 0.0)
        self._whole = QRectF()
        self.line = pg.PlotCurveItem(connect="finite")
        self.marks = [pg.InfiniteLine(), pg.InfiniteLine()]
        for item in (self.line, *self.marks):
            self.addItem(item)
        self._title = pg.TextItem(anchor=(0, 0.35))
        self._title.setParentItem(self.plotItem)
        self._title.setPos(36, 6)
        self.mark([])
        self.plotItem.getAxis("left").setWidth(34)
        self.setMouseEnabled(x=True, y=False)

    def show_values(
        self,
        shape: Shape,
        column: Column,
        span: tuple[float, float],
        line: Floats | None = None,
        note: str = "",
    ) -> None:
        """Bars of a column's (residues,) values in the shape's colours, and a line to compare."""
        self.say("")
        self.column, self._mask = column, shape.mask
        self._kinds = secondary_structure(shape.residues, shape.ca, shape.mask)
        values = np.where(shape.mask, column.values, np.nan)
        heights = (values - span[0]) / (span[1] - span[0]) * _BAR_PIXELS
        bars = _painted(np.arange(_BAR_PIXELS)[:, None] < np.maximum(heights, 1), shape.colours)
        columns = max(_COLUMNS // len(values), 1)
        rows = [self._track(columns), np.repeat(bars, columns, axis=1)]
        self.image.setImage(np.concatenate(rows), autoLevels=False)
        line = np.full(len(values), np.nan) if line is None else np.clip(line, *span)
        self.line.setData(np.arange(len(values)) + 0.5, line, pen=colours().text)

        track = (span[1] - span[0]) * _TRACK_PIXELS / _BAR_PIXELS
        self._whole = QRectF(0, span[0] - track, len(values), span[1] - span[0] + track)
        self.image.setRect(self._whole)
        title = title_of(column) + (f" ({column.unit})" if column.unit else "")
        self._title.setText(title + note, colours().muted)
        self.plotItem.getAxis("left").setTicks([[(end, f"{end:g}") for end in span]])
        if self.use_residues(shape.residues) or span != self._span:
            self._span = span
            self.fit()

    def fit(self) -> None:
        if self.residues is not None:
            self.setLimits(xMin=0, xMax=len(self.residues), minXRange=min(10, len(self.residues)))
            headroom = _HEADROOM * (self._span[1] - self._span[0])
            self.setRange(self._whole.adjusted(0, 0, 0, headroom), padding=0.02)

    def mark(self, positions: Sequence[int]) -> None:
        for index, line in enumerate(self.marks):
            line.setVisible(index < len(positions))
        for line, position in zip(self.marks, positions, strict=False):
            line.setPen(colours().selection)
            line.setPos(position + 0.5)

    def describe(self, position: int) -> str:
        assert self.residues is not None
        kind = Secondary(self._kinds[position]).name.lower() if self._mask[position] else "absent"
        text = f"{self.residues.label(position)}, {kind}"
        if self.column and np.isfinite(value := self.column.values[position]):
            text += f", {title_of(self.column)} {value:.3g} {self.column.unit}"
        return text.strip()

    def read(self, point: QPointF) -> tuple[list[int], str]:
        position = min(int(point.x()), len(self._mask) - 1)
        return [position], self.describe(position)

    def _track(self, columns: int) -> Bytes:
        """With so many columns for each residue."""
        kinds = np.repeat(self._kinds, columns)
        halves = _HALF_HEIGHTS[kinds] * np.repeat(self._mask, columns)
        for _, end in stretches(kinds == Secondary.STRAND):
            halves[end - 2 * columns : end] = np.linspace(*_ARROW, 2 * columns)
        theme = colours()
        paints = rgba([theme.muted, theme.muted, theme.text])[kinds]
        return _painted(np.abs(np.arange(_TRACK_PIXELS) - 12.5)[:, None] < halves, paints)


def _painted(inside: Bools, paints: Bytes) -> Bytes:
    """(rows, columns, 4): each column's colour where `inside`, and transparent elsewhere."""
    whole_pixels = np.ascontiguousarray(paints).view(np.uint32)[:, 0]
    return np.asarray((inside * whole_pixels)[..., None].view(np.uint8))
