"""What a click or a drag on the scatterplot means."""

from enum import StrEnum
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPolygonF

from decoygui.arrays import Floats, Ints
from decoygui.gui.landscape import raster
from decoygui.gui.theme import colours

_REACH = 8  # pixels within which the pointer is on a point


class Tool(StrEnum):
    LASSO = "lasso"
    PAN = "pan"
    LINE = "line"


class Gestures(pg.ViewBox):  # type: ignore[misc]
    """The left button uses the tool. The middle one always pans, and the wheel zooms."""

    clicked = Signal(QPointF, bool)  # where, and whether to add to the selection
    lassoed = Signal(object, bool)  # (n, 2) corners
    lined = Signal(object)  # (2, 2) start and end

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.tool = Tool.LASSO
        self.trace = pg.PlotCurveItem(antialias=True)
        self.trace.setZValue(20)
        self.addItem(self.trace, ignoreBounds=True)
        self._corners: list[tuple[float, float]] = []

    def nearest(self, points: Floats, position: QPointF) -> int | None:
        """Which of the (2, n) points is under the pointer; the last, of several in one place."""
        across, up = self.viewPixelSize()
        near = np.flatnonzero(np.abs(points[0] - position.x()) <= _REACH * across)[::-1]
        x, y = points[:, near]
        distances = np.hypot((x - position.x()) / across, (y - position.y()) / up)
        return int(near[distances.argmin()]) if (distances <= _REACH).any() else None

    def enclosed(self, points: Floats, corners: Floats) -> Ints:
        """Which of the (2, n) points lie inside a polygon, to half a pixel."""
        view, width, height = self.viewRect(), 4 * int(self.width() / 2), 2 * int(self.height())
        mask = np.zeros((height, width), np.uint8)
        image = QImage(mask.data, width, height, QImage.Format.Format_Grayscale8)
        scaled = (corners - (view.left(), view.top())) / (view.width(), view.height())
        polygon = QPolygonF([QPointF(x * width, y * height) for x, y in scaled.tolist()])
        with QPainter(image) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawPolygon(polygon, Qt.FillRule.WindingFill)
        inside, pixels = raster.cells(points, view, width, height)
        return inside[mask.ravel()[pixels] > 0]

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.clicked.emit(self.mapToView(event.pos()), _adds(event))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self.tool is Tool.PAN or axis is not None:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        if event.isStart():
            self._corners = [self.mapToView(event.buttonDownPos()).toTuple()]
            self.trace.setPen(colours().selection, width=2)
        if self.tool is Tool.LINE:
            del self._corners[1:]
        self._corners.append(self.mapToView(event.pos()).toTuple())
        corners = np.array(self._corners)
        self.trace.setData(*np.vstack([corners, corners[:1]]).T)
        if event.isFinish() and self.tool is Tool.LINE:
            self.lined.emit(corners)
        elif event.isFinish():
            self.trace.setData([], [])
            self.lassoed.emit(corners, _adds(event))


def _adds(event: Any) -> bool:
    keys = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
    return bool(event.modifiers() & keys)
