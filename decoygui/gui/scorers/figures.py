"""A table of figures, each of which may have a smaller line beneath it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from decoygui.gui.records import Index
from decoygui.gui.theme import colours


def figure(value: float, digits: int = 3) -> str:
    return "–" if np.isnan(value) else f"{value:.{digits}f}".replace("-", "−")


class Figures(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setItemDelegate(_TwoLines(self))
        self.verticalHeader().hide()

    def fill(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """The first cell of each row names it."""
        self.setColumnCount(len(headings))
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels(list(headings))
        for row, texts in enumerate(rows):
            for column, text in enumerate(texts):
                cell = QTableWidgetItem(text)
                if column:
                    cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(row, column, cell)
        self.resizeColumnsToContents()
        self.resizeRowsToContents()

    def cell(self, row: int, column: int) -> QTableWidgetItem:
        item = self.item(row, column)
        assert item is not None
        return item


class _TwoLines(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        first, _, second = index.data().partition("\n")
        option.text = f"{first}\u2028" if second else first  # an empty line keeps the room

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        area = option.rect.adjusted(0, option.rect.height() // 2, 0, 0)
        painter.save()
        painter.setFont(_smaller(option.font))
        painter.setPen(QColor(colours().muted))
        painter.drawText(area, Qt.AlignmentFlag.AlignHCenter, index.data().partition("\n")[2])
        painter.restore()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        second = QFontMetrics(_smaller(option.font)).size(0, index.data().partition("\n")[2])
        return super().sizeHint(option, index).expandedTo(second) + QSize(10, 6)


def _smaller(font: QFont) -> QFont:
    smaller = QFont(font)
    smaller.setPointSizeF(0.85 * font.pointSizeF())
    return smaller
