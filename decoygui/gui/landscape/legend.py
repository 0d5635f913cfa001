"""The key to the colours and the markers. It is part of the plot, so it is saved with it."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from decoygui.gui.colouring import Colouring
from decoygui.gui.theme import colours
from decoygui.wording import number

_WIDTH = 104
_LINE = 16
_INDENT = 28


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(_WIDTH)
        self.title = ""
        self.colouring: Colouring | None = None
        self.ends: tuple[str, str] | None = None  # words in place of a scale's numbers
        self.markers: dict[str, dict[str, Any]] = {}  # each name's symbol, pen and brush

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.92)
        painter.setFont(font)
        bottom = self.height() - _LINE * len(self.markers)
        for line, (name, style) in enumerate(self.markers.items()):
            self._entry(painter, bottom + line * _LINE, name, **style)
        if self.colouring is None:
            return
        self._text(painter, 10, 0, self.title)
        if self.colouring.span is not None:
            self._scale(painter, self.colouring, min(bottom - 2.5 * _LINE, 150))
        for line, (name, index) in enumerate(self.colouring.categories, 1):
            if (line + 1) * _LINE <= bottom:
                colour = QColor(*self.colouring.palette[index].tolist())
                self._entry(painter, line * _LINE + 2, name, "o", None, colour)

    def _scale(self, painter: QPainter, colouring: Colouring, height: float) -> None:
        if colouring.span is None or height < _LINE:
            return
        ramp = np.ascontiguousarray(colouring.palette[254::-1])
        bar = QRectF(11, 1.5 * _LINE, 12, height)
        painter.drawImage(bar, QImage(ramp.data, 1, len(ramp), QImage.Format.Format_RGBA8888))
        labels = self.ends or [number(value, 3) for value in np.linspace(*colouring.span, 3)]
        for y, text in zip(np.linspace(bar.bottom(), bar.top(), len(labels)), labels, strict=True):
            self._text(painter, _INDENT, y - _LINE / 2, text)

    def _entry(
        self, painter: QPainter, top: float, name: str, symbol: str, pen: Any, brush: Any
    ) -> None:
        painter.save()
        painter.translate(17, top + _LINE / 2)
        drawSymbol(painter, symbol, 9 if symbol == "o" else 13, pg.mkPen(pen), pg.mkBrush(brush))
        painter.restore()
        self._text(painter, _INDENT, top, name)

    def _text(self, painter: QPainter, left: float, top: float, text: str) -> None:
        room = int(_WIDTH - left + 8)
        painter.setPen(colours().text)
        short = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter.drawText(QRectF(left, top, room, _LINE), Qt.AlignmentFlag.AlignVCenter, short)
