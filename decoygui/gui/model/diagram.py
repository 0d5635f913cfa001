"""A drawing of a network's layers."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from decoygui.embedding.layout import Layout
from decoygui.gui.controls import tooltip
from decoygui.gui.theme import colours

_BAR = 7  # pixels across a layer
_SHORTEST = 5


class NetworkDiagram(QWidget):
    """One bar a layer, from the input through the code to the output, with its width beneath."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Network")
        self.widths: tuple[int, ...] = ()
        self.setFixedHeight(40 + self.fontMetrics().height())

    def show_network(self, layout: Layout) -> None:
        self.widths = layout.widths
        text = f"Layers of {', '.join(map(str, self.widths))} units."
        if layout.bypass:
            text += " A linear path runs beside each half."
        self.setToolTip(tooltip(text))
        self.setAccessibleDescription(text)
        self.update()

    def _bars(self) -> list[QRectF]:
        """Heights go as square roots, so that a code of 2 still shows beside a layer of 500."""
        room = self.height() - self.fontMetrics().height() - 2
        pitch = self.width() / len(self.widths)
        bars = []
        for layer, width in enumerate(self.widths):
            height = max(_SHORTEST, room * (width / max(self.widths)) ** 0.5)
            bar = QRectF(0, 0, min(_BAR, pitch / 2), height)
            bar.moveCenter(QPointF(pitch * (layer + 0.5), room / 2))
            bars.append(bar)
        return bars

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.widths:
            return
        theme, bars, metrics = colours(), self._bars(), self.fontMetrics()
        pitch, code = self.width() / len(bars), len(bars) // 2
        roomy = metrics.horizontalAdvance(f"{max(self.widths)} ") <= pitch
        web = QColor(theme.accent)
        web.setAlpha(45)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(web)
            for left, right in pairwise(bars):
                corners = left.topRight(), right.topLeft(), right.bottomLeft(), left.bottomRight()
                painter.drawPolygon(corners)
            for layer, bar in enumerate(bars):
                painter.setBrush(QColor(theme.second if layer == code else theme.accent))
                painter.drawRoundedRect(bar, 2, 2)
            for layer, width in enumerate(self.widths):
                if roomy or layer == code:
                    painter.setPen(theme.text if layer == code else theme.muted)
                    top = self.height() - metrics.height()
                    place = QRectF(pitch * layer, top, pitch, metrics.height())
                    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
                    painter.drawText(place, flags, str(width))
