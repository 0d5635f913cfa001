"""A layer of the scatterplot."""

from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QColor, QImage, QPainter

from decoygui.arrays import Bytes, Floats, Ints
from decoygui.gui.colouring import rgba
from decoygui.gui.landscape import raster

_MOST_CIRCLES = 3000  # more points than this are drawn as an image
_DENSITY_CELL = 5  # pixels
_NO_PEN = pg.mkPen(None)


@lru_cache(maxsize=2048)
def _brush(packed: int) -> QBrush:
    """pyqtgraph draws a symbol once for each pen and brush object, so they are shared."""
    return QBrush(QColor(*np.array([packed], np.uint32).view(np.uint8).tolist()))


def _packed(palette: Bytes) -> Ints:
    return palette.view(np.uint32).ravel()


def _draw(painter: QPainter, view: QRectF, pixels: Ints) -> None:
    """Each pixel is opaque or zero, so it is premultiplied already, which Qt draws sooner."""
    height, width = pixels.shape
    kind = QImage.Format.Format_RGBA8888_Premultiplied
    painter.drawImage(view, QImage(pixels.data, width, height, kind))


class Symbols(pg.ScatterPlotItem):  # type: ignore[misc]
    def show_points(self, points: Floats, **style: Any) -> None:
        """Those of (2, n) that have a place. With none it hides, as even that is slow to paint."""
        points = points[:, np.isfinite(points).all(axis=0)]
        if points.size or self.data.size:
            self.setData(*points, **style)
        self.setVisible(bool(points.size))

    def mouseClickEvent(self, event: Any) -> None:
        """Leave it to the view, which knows the rows."""


class Layer(pg.GraphicsObject):  # type: ignore[misc]
    """Covers the view, whatever it shows."""

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()


class Dots(Layer):
    """Round points, the last on top. A few are smooth circles, and many are one image."""

    def __init__(self) -> None:
        super().__init__()
        self._circles = Symbols()
        self._circles.setParentItem(self)
        self._points: Floats = np.zeros((2, 0), np.float32)
        self._colours: Ints = np.zeros(1, np.uint32)  # of no point, and then of each
        self._diameter = 1.0
        self._drawn_for: tuple[object, ...] = ()
        self._topmost: Ints = np.zeros((0, 0), np.intp)
        self._pixels: Ints | None = None

    def place(self, points: Floats, diameter: float) -> None:
        """(2, n) points. They appear once they are coloured."""
        self._points, self._diameter, self._drawn_for = points, diameter, ()

    def colour(self, indices: Bytes, palette: Bytes) -> None:
        self._colours = np.append(np.uint32(0), _packed(palette).take(indices))
        self._pixels = None
        if 0 < len(indices) <= _MOST_CIRCLES:
            brushes = [_brush(each) for each in self._colours[1:].tolist()]
            self._circles.show_points(self._points, size=self._diameter, brush=brushes, pen=_NO_PEN)
        else:
            self._circles.show_points(self._points[:, :0])
        self.update()

    def fill(self, colour: str) -> None:
        self.colour(np.zeros(self._points.shape[1], np.uint8), rgba([colour]))

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._points.shape[1] <= _MOST_CIRCLES:
            return
        view = self.getViewBox().viewRect()
        size = painter.deviceTransform().mapRect(view).size().toSize()
        if size.isEmpty():
            return
        if self._drawn_for != (view, size):
            radius = self._diameter / 2 * size.width() / self.getViewBox().width()
            found = raster.topmost(self._points, view, size.width(), size.height(), radius)
            self._topmost, self._drawn_for, self._pixels = found.astype(np.intp), (view, size), None
        if self._pixels is None:
            self._pixels = self._colours.take(self._topmost)
        _draw(painter, view, self._pixels)


class Density(Layer):
    """How many points lie in each small cell, on a logarithmic scale."""

    def __init__(self) -> None:
        super().__init__()
        self._points: Floats = np.zeros((2, 0), np.float32)
        self._palette: Ints = np.zeros(256, np.uint32)
        self._drawn_for: tuple[object, ...] = ()
        self._pixels: Ints = np.zeros((1, 1), np.uint32)

    def show_points(self, points: Floats, palette: Bytes) -> None:
        self._points, self._palette, self._drawn_for = points, _packed(palette), ()
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        box = self.getViewBox()
        view = box.viewRect()
        width, height = (int(side / _DENSITY_CELL) + 1 for side in (box.width(), box.height()))
        if self._drawn_for != (view, width, height):
            counts = raster.counts(self._points, view, width, height)
            levels = np.log(np.maximum(counts, 1)) * (255 / np.log(max(counts.max(), 2)))
            self._pixels = self._palette.take(levels.round().astype(np.uint8)) * (counts > 0)
            self._drawn_for = (view, width, height)
        _draw(painter, view, self._pixels)
