"""A scatterplot of the current pool that shares the window's selection."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from decoygui.arrays import Floats, Ints
from decoygui.gui.colouring import Colouring, map_for_points
from decoygui.gui.landscape.dots import Density, Dots, Symbols
from decoygui.gui.landscape.gestures import Gestures
from decoygui.gui.landscape.legend import Legend
from decoygui.gui.open_pool import Flag
from decoygui.gui.plot import Plot
from decoygui.gui.state import State
from decoygui.gui.theme import colours

_TOP_PICKS = 5


class Scatter(Plot):
    """Call `place`, then `colour`, then `mark`. A change needs only the steps from its own on."""

    hovered = Signal(object)  # a row, or None

    def __init__(self, name: str, state: State) -> None:
        self.gestures = Gestures()
        super().__init__(name, view_box=self.gestures)
        self._state = state
        self.points: Floats = np.zeros((2, 0), np.float32)  # of every decoy; NaN if it has none
        self.rows: Ints = np.zeros(0, int)  # those that are drawn, the best last
        self._placed = np.zeros(0, bool)
        self._drawn = self.points
        self._colouring: Colouring | None = None
        self._diameter = 8.0

        self.dots, self.density = Dots(), Density()
        self._ghosts = Dots()  # what is out of view, to show where the rest lies
        self._halos, self._selected = Dots(), Dots()
        self._flag_halos, self._flagged = Dots(), Dots()
        self.markers = {name: Symbols() for name in ("native", "top 5", "row", "hover")}
        layers = [self._ghosts, self.density, self.dots, self._halos, self._selected]
        self.walk, self._walker = pg.PlotCurveItem(antialias=True), Symbols()
        layers += [self._flag_halos, self._flagged, self.walk, self._walker, *self.markers.values()]
        for depth, layer in enumerate(layers):
            layer.setZValue(depth)
            self.gestures.addItem(layer, ignoreBounds=True)
        self.key = Legend()
        self.plotItem.layout.addItem(self.key, 2, 3)
        self.gestures.clicked.connect(self._click)
        self.gestures.lassoed.connect(self._lasso)

    def place(self, x: Floats, y: Floats) -> None:
        pool = self._state.pool
        self.points = np.array([x, y], np.float32)
        self._placed = np.isfinite(self.points[0]) & np.isfinite(self.points[1])
        shown = self._state.visible & self._placed
        worst_first = np.arange(len(x))
        if pool is not None and "rank" in pool.columns:
            ranks = pool["rank"]
            slots = np.full(ranks.max() + 1, -1)
            slots[ranks] = worst_first
            worst_first = slots[slots >= 0][::-1]
        self.rows = worst_first[shown[worst_first]]
        self._drawn = self.points.take(self.rows, axis=1)
        self._diameter = round(np.interp(np.log10(self._placed.sum() + 1), [2, 3.5, 5], [9, 5, 3]))
        self.dots.place(self._drawn, self._diameter)
        self._ghosts.place(self.points.compress(self._placed & ~shown, axis=1), self._diameter)
        self._ghosts.fill(colours().line)
        self._ring("hover", None)

    def colour(self, title: str, colouring: Colouring) -> None:
        self._colouring = colouring
        self.dots.colour(colouring.indices.take(self.rows), colouring.palette)
        self._show_key(title, colouring, dense=False)

    def colour_by_density(self, map_name: str) -> None:
        self._colouring = None
        palette = map_for_points(map_name)
        self.density.show_points(self._drawn, palette)
        self._show_key("density", Colouring(np.zeros(0, np.uint8), palette, (0, 1)), dense=True)

    def _show_key(self, title: str, colouring: Colouring, dense: bool) -> None:
        self.dots.setVisible(not dense)
        self.density.setVisible(dense)
        self.key.title, self.key.colouring = title, colouring
        self.key.ends = ("one model", "most (log)") if dense else None
        self.key.update()

    def mark(self, native: Floats | None = None) -> None:
        """Draw the selection, the flags, the top picks, and the native at (2,) `native`."""
        entry, theme = self._state.current, colours()
        if entry is None:
            return
        selected = self.rows[entry.selected[self.rows]]
        flagged = self.rows[(entry.flags == Flag.FLAGGED)[self.rows]]
        self._outline(self._halos, self._selected, selected, theme.selection, 3)
        self._outline(self._flag_halos, self._flagged, flagged, theme.flagged, 7)
        for layer in (self.dots, self.density):
            layer.setOpacity(0.45 if len(selected) > 1 else 1)

        self.key.markers = {}
        top = self._state.top_rows(_TOP_PICKS if len(entry.pool) > _TOP_PICKS else 0)
        top = top[self._state.visible[top]]
        self._marker("top 5", self.points[:, top], 12, symbol="d", pen=theme.base, brush=theme.text)
        star = np.zeros((2, 0)) if native is None else native[:, None]
        self._marker("native", star, 28, symbol="star", pen=theme.base, brush=theme.native)
        for name, rows, colour in (
            ("flagged", flagged, theme.flagged),
            ("selected", selected, theme.selection),
        ):
            if len(rows):
                pen = pg.mkPen(colour, width=2)
                self.key.markers[name] = {"symbol": "o", "pen": pen, "brush": None}
        self.key.update()
        self._ring("row", entry.row)

    def show_walk(self, points: Floats, frame: int) -> None:
        """A path through (2, frames) points, with a ring at the one being played."""
        pen = pg.mkPen(colours().text, width=2)
        self.walk.setData(*points, pen=pen)
        at = points[:, frame : frame + 1]
        self._walker.show_points(at, size=14, pen=pen, brush=colours().second)

    def _outline(self, halos: Dots, dots: Dots, rows: Ints, colour: str, extra: float) -> None:
        points = self.points.take(rows, axis=1)
        halos.place(points, self._diameter + extra)
        halos.fill(colour)
        dots.setVisible(self._colouring is not None)
        if self._colouring is not None:
            dots.place(points, self._diameter)
            dots.colour(self._colouring.indices.take(rows), self._colouring.palette)

    def _marker(self, name: str, points: Floats, size: float, **style: Any) -> None:
        self.markers[name].show_points(points, size=size + 2, **style)
        if self.markers[name].data.size:
            self.key.markers[name] = style

    def _ring(self, name: str, row: int | None) -> None:
        point = self.points[:, [] if row is None else [row]]
        pen = pg.mkPen(colours().selection if name == "row" else colours().text, width=2)
        self.markers[name].show_points(point, size=self._diameter + 12, pen=pen, brush=None)

    def fit(self, also: Floats | None = None) -> None:
        """Show all the models, and (2,) `also`."""
        self._frame(self.points.compress(self._placed, axis=1), also)

    def fit_visible(self, also: Floats | None) -> None:
        self._frame(self._drawn, also)

    def _frame(self, points: Floats, also: Floats | None) -> None:
        """It leaves out any point so far away that the rest would be one dot."""
        if not points.size:
            return
        spans = []
        for axis, values in enumerate(points):
            low, high = np.percentile(values[:: len(values) // 5000 + 1], [2, 98])
            if high > low:
                values = values[np.abs(values - (low + high) / 2) <= 8 * (high - low)]
            ends = [values.min(), values.max(), *([] if also is None else [also[axis]])]
            margin = 0.5 if min(ends) == max(ends) else 0
            spans.append((float(min(ends)) - margin, float(max(ends)) + margin))
        self.gestures.setRange(xRange=spans[0], yRange=spans[1], padding=0.05)

    def row_at(self, position: QPointF) -> int | None:
        found = self.gestures.nearest(self._drawn, position)
        return None if found is None else int(self.rows[found])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons() == Qt.MouseButton.NoButton:
            position = self.mapToScene(event.position().toPoint())
            inside = self.gestures.sceneBoundingRect().contains(position)
            self._hover(self.row_at(self.gestures.mapSceneToView(position)) if inside else None)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._hover(None)

    def _hover(self, row: int | None) -> None:
        self._ring("hover", row)
        self.hovered.emit(row)

    def _click(self, position: QPointF, adding: bool) -> None:
        row = self.row_at(position)
        if not adding:
            self._state.select([] if row is None else [row])
        elif row is not None:
            rows = np.setxor1d(self._state.selection, [row])
            self._state.select(rows, row if row in rows else None)

    def _lasso(self, corners: Floats, adding: bool) -> None:
        rows = self.rows[self.gestures.enclosed(self._drawn, corners)]
        self._state.select(np.append(rows, self._state.selection) if adding else rows)
