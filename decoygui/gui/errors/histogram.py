"""The distribution of a column, in which a drag selects a range."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from decoygui.arrays import Bools, Floats, Ints
from decoygui.columns import Column
from decoygui.gui.controls import counted, tooltip
from decoygui.gui.plot import Plot
from decoygui.gui.theme import colours

_MOST_BINS = 60
_TAIL = 99  # percentile past which a long tail is gathered into the last bin


class Histogram(Plot):
    chosen = Signal(object)  # the rows in the bins that were clicked or dragged over

    def __init__(self, name: str) -> None:
        super().__init__(name, y="Models")
        self.edges: Floats = np.zeros(0)
        self._column: Column | None = None
        self._bins: Ints = np.zeros(0, int)  # each decoy's; one past the last if it has no value
        self._visible: Bools = np.zeros(0, bool)
        self._gathered = False
        self._pressed: int | None = None
        self.bars, self.selected_bars = (pg.BarGraphItem(x0=[], x1=[], height=[]) for _ in range(2))
        self.current = pg.InfiniteLine()
        self._band = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self._band.hide()
        for item in (self.bars, self.selected_bars, self.current, self._band):
            self.addItem(item)
        self.plotItem.getAxis("left").setWidth(44)
        self.setMouseEnabled(False, False)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def show_column(self, column: Column, visible: Bools, selected: Bools, row: int) -> None:
        self.say("")
        if column is not self._column:
            self._sort_into_bins(column)
        self._visible, theme = visible, colours()
        for bars, rows, colour in [
            (self.bars, visible, theme.accent),
            (self.selected_bars, visible & selected, theme.selection),
        ]:
            counts = np.bincount(self._bins[rows], minlength=len(self.edges))[:-1]
            left, right = self.edges[:-1], self.edges[1:]
            bars.setOpts(x0=left, x1=right, height=counts, brush=colour, pen=theme.base)
        self.current.setVisible(bool(np.isfinite(column.values[row])))
        self.current.setPen(theme.text, style=Qt.PenStyle.DashLine)
        self.current.setPos(min(float(np.nan_to_num(column.values[row])), self.edges[-1]))
        self.fit()

    def fit(self) -> None:
        if len(self.edges):
            tallest = max(self.bars.opts["height"].max(), 1)
            self.setRange(xRange=self.edges[[0, -1]], yRange=(0, 1.05 * tallest), padding=0.01)

    def _sort_into_bins(self, column: Column) -> None:
        self._column = column
        known = np.isfinite(column.values)
        values = column.values[known] if known.any() else np.zeros(1)
        low, tail, high = np.percentile(values, [0, _TAIL, 100], method="lower")
        self._gathered = high - low > 1.5 * (tail - low) > 0
        count = int(np.clip(2 * np.sqrt(len(values)), 10, _MOST_BINS))
        self.edges = np.histogram_bin_edges([], count, (low, tail if self._gathered else high))
        self._bins = np.where(
            known, np.searchsorted(self.edges[1:-1], column.values, "right"), count
        )
        title = f"{column.name.replace('_', ' ').capitalize()} ({column.unit})"
        self.label_axes(title + "; the last bar holds the tail" * int(self._gathered), "Models")

    def _bin_at(self, event: QMouseEvent) -> int:
        x = self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint())).x()
        return int(np.searchsorted(self.edges[1:-1], x, "right"))

    def _rows_in(self, first: int, last: int) -> Ints:
        return np.flatnonzero(self._visible & (self._bins >= first) & (self._bins <= last))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self.empty_text:
            self._pressed = self._bin_at(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.empty_text or not len(self.edges):
            return
        here = self._bin_at(event)
        first, last = sorted([here, here if self._pressed is None else self._pressed])
        low, high = self.edges[first], self.edges[last + 1]
        self._band.setRegion((low, high))
        self._band.setBrush(pg.mkBrush(f"{colours().selection}30"))
        self._band.setVisible(self._pressed is not None)
        end = "upwards" if self._gathered and high == self.edges[-1] else f"to {high:.3g}"
        models = counted(len(self._rows_in(first, last)), "model")
        self.setToolTip(tooltip(f"{models} from {low:.3g} {end}. Click or drag to select."))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            first, last = sorted([self._pressed, self._bin_at(event)])
            self._pressed = None
            self._band.hide()
            self.chosen.emit(self._rows_in(first, last))
