"""The key to a viewer's colours."""

from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from decoygui.arrays import Bytes
from decoygui.gui.theme import colours

_GAP = 10  # pixels between entries
_SCALE_WIDTH = 72
_LONGEST_NAME = 150


def write(painter: QPainter, x: int, baseline: int, text: str) -> None:
    """Text on a veil of the background, so that it can be read over a cartoon."""
    metrics, veil = painter.fontMetrics(), QColor(colours().base)
    veil.setAlpha(200)
    width = metrics.horizontalAdvance(text)
    painter.fillRect(x, baseline - metrics.ascent(), width, metrics.height(), veil)
    painter.drawText(x, baseline, text)


@dataclass(frozen=True, eq=False)
class Legend:
    title: str = ""
    swatches: tuple[tuple[str, str], ...] = ()  # each a name and a colour
    scale: Bytes | None = None  # (steps, 4) RGBA, from low to high
    ends: tuple[str, str] = ("", "")  # of the scale

    def paint(self, painter: QPainter, area: QRect) -> None:
        """Along the bottom of `area` with the painter's pen, on as many lines as it needs."""
        metrics = painter.fontMetrics()
        line, swatch = metrics.height(), metrics.ascent() - 3
        # Each entry is the text before a patch of colour, the patch, and the text after it.
        entries: list[tuple[str, QImage | QColor | None, str]] = []
        if self.scale is not None:
            strip = QImage(self.scale.data, len(self.scale), 1, QImage.Format.Format_RGBA8888)
            entries.append((f"{self.title}  {self.ends[0]} ".lstrip(), strip, f" {self.ends[1]}"))
        elif self.title:
            entries.append((self.title, None, ""))
        for name, colour in self.swatches:
            short = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, _LONGEST_NAME)
            entries.append(("", QColor(colour), f" {short}"))

        placed, x, row = [], 0, 0
        for before, patch, after in entries:
            width = _SCALE_WIDTH if isinstance(patch, QImage) else 0 if patch is None else swatch
            whole = metrics.horizontalAdvance(before + after) + width
            if x and x + whole > area.width():
                x, row = 0, row + 1
            placed.append((area.left() + x, row, width))
            x += whole + _GAP

        for (before, patch, after), (left, own_row, width) in zip(entries, placed, strict=True):
            baseline = area.bottom() - (row - own_row) * line - metrics.descent()
            box = QRectF(left + metrics.horizontalAdvance(before), baseline - swatch, width, swatch)
            write(painter, left, baseline, before)
            write(painter, int(box.right()), baseline, after)
            if isinstance(patch, QImage):
                painter.drawImage(box, patch)
            elif patch is not None:
                painter.fillRect(box, patch)
