"""The distribution of an error, on a logarithmic axis for its long tail. A drag selects a range."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from decoygui.arrays import Bools, Floats, Ints
from decoygui.columns import Column
from decoygui.gui.controls import tooltip
from decoygui.gui.plot import Plot
from decoygui.gui.theme import colours
from decoygui.wording import counted

_MOST_BINS = 40
_SMALLEST = 1e-4  # values below it count as this, since zero has no logarithm


class Histogram(Plot):
    chosen = Signal(object)  # the rows in the bins that were clicked or dragged over

    def __init__(self, name: str) -> None:
        super().__init__(name, y="Models")
        self.edges: Floats = np.zeros(0)  # of the bins, as logarithms
        self._column: Column | None = None
        self._bins: Ints = np.zeros(0, int)  # each decoy's; one past the last if it has no value
        self._visible: Bools = np.zeros(0, bool)
        self._logs: Floats = np.zeros(0)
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
        self.current.setPos(float(np.nan_to_num(self._logs[row])))
        self.fit()

    def fit(self) -> None:
        if len(self.edges):
            tallest = max(self.bars.opts["height"].max(), 1)
            self.setRange(xRange=self.edges[[0, -1]], yRange=(0, 1.05 * tallest), padding=0.01)

    def _sort_into_bins(self, column: Column) -> None:
        self._column = column
        known = np.isfinite(column.values)
        self._logs = np.log10(np.maximum(column.values, _SMALLEST))
        count = int(np.clip(2 * np.sqrt(known.sum()), 10, _MOST_BINS))
        self.edges = np.histogram_bin_edges(self._logs[known], count)
        self._bins = np.where(known, np.searchsorted(self.edges[1:-1], self._logs, "right"), count)
        self.label_axes(f"{column.name.replace('_', ' ').capitalize()} ({column.unit})", "Models")
        self.plotItem.getAxis("bottom").setTicks([_ticks(*self.edges[[0, -1]])])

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
        models = counted(len(self._rows_in(first, last)), "model")
        self.setToolTip(
            tooltip(f"{models} from {10**low:.3g} to {10**high:.3g}. Click or drag to select.")
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            first, last = sorted([self._pressed, self._bin_at(event)])
            self._pressed = None
            self._band.hide()
            self.chosen.emit(self._rows_in(first, last))


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    """A few round numbers between two logarithms."""
    if high - low < 0.7:
        values = [float(f"{10**at:.2g}") for at in np.linspace(low, high, 6)[1:-1]]
    else:
        digits = [1, 2, 5] if high - low < 1.8 else [1, 3] if high - low < 3 else [1]
        values = [
            digit * 10.0**power for power in range(int(low) - 1, int(high) + 1) for digit in digits
        ]
    return [(np.log10(value), f"{value:g}") for value in values]
