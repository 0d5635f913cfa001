"""The rows of a search, sorted by any column while they come in."""

from collections.abc import Callable, Sequence
from functools import partial
from math import isnan, nan
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from decoygui.embedding.settings import TrainSettings
from decoygui.gui.controls import number, tooltip
from decoygui.gui.theme import colours

if TYPE_CHECKING:
    from decoygui.embedding.search import Row

Index = QModelIndex | QPersistentModelIndex
Reader = Callable[["Row"], Any]

_ALWAYS = ("architecture", "latent")
_VALIDATION = "validation"
_RESULTS: dict[str, tuple[Reader, str]] = {
    _VALIDATION: (lambda row: row.validation_mean, "The mean validation error. Choose by this."),
    "test": (lambda row: row.mean, "The mean test error of the repeats, in Å² per coordinate."),
    "variance": (lambda row: row.variance, "Of the test error, between the repeats."),
    "PCA": (lambda row: row.pca_test_mse, "PCA's test error with as many axes."),
    "÷ PCA": (lambda row: row.mean / (row.pca_test_mse or nan), "Under 1 is better than PCA."),
    "status": (lambda row: row.status, "Point at a row to see why it was dropped or failed."),
}


def _setting(name: str, row: "Row") -> object:
    value = getattr(row.settings, name)
    return value if isinstance(value, int | float | str) else nan if value is None else str(value)


def _is_empty(value: object) -> bool:
    return isinstance(value, float) and isnan(value)


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        self.readers: dict[str, tuple[Reader, str]] = {}

    def fill(self, rows: Sequence["Row"], by: str, descending: bool) -> None:
        """The settings that differ between the rows get columns. Empty cells sort last."""
        self.beginResetModel()
        self.readers = {
            each.name: (partial(_setting, each.name), each.help)
            for each in TrainSettings.declared()
            if each.name in _ALWAYS or len({getattr(row.settings, each.name) for row in rows}) > 1
        } | _RESULTS
        read = self.readers.get(by, _RESULTS[_VALIDATION])[0]
        filled = [row for row in rows if not _is_empty(read(row))]
        self.rows = sorted(filled, key=read, reverse=descending)
        self.rows += [row for row in rows if _is_empty(read(row))]
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.readers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation is Qt.Orientation.Vertical or section >= len(self.readers):
            return None
        name, (_, text) = list(self.readers.items())[section]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(text)
        return name.replace("_", " ") if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> object:
        row = self.rows[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                value = list(self.readers.values())[index.column()][0](row)
                return number(value) if isinstance(value, float) else str(value)
            case Qt.ItemDataRole.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignCenter
            case Qt.ItemDataRole.ToolTipRole:
                return tooltip(row.note)
            case Qt.ItemDataRole.ForegroundRole if row.status != "done":
                tone = {"failed": "problem", "running": "accent"}.get(row.status, "muted")
                return QColor(getattr(colours(), tone))
        return None


class SearchTable(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False, tabKeyNavigation=False)
        self.setAccessibleName("Search results")
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self._by, self._descending = _VALIDATION, False
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.sectionClicked.connect(self._sort)

    @property
    def rows(self) -> list["Row"]:
        """In the order shown."""
        return self._rows.rows

    @property
    def chosen(self) -> "Row | None":
        return next((self.rows[each.row()] for each in self.selectionModel().selectedRows()), None)

    def show_rows(self, rows: Sequence["Row"]) -> None:
        """The chosen model stays chosen, wherever it moves."""
        chosen, scrolled = self.chosen, self.verticalScrollBar().value()
        self._rows.fill(rows, self._by, self._descending)
        for place, row in enumerate(self.rows):
            if chosen is not None and row.settings == chosen.settings:
                self.selectRow(place)
        self.verticalScrollBar().setValue(scrolled)
        names = list(self._rows.readers)
        order = Qt.SortOrder.DescendingOrder if self._descending else Qt.SortOrder.AscendingOrder
        by = self._by if self._by in names else _VALIDATION
        self.horizontalHeader().setSortIndicator(names.index(by), order)
        for column, name in enumerate(names):
            widest = max(self.sizeHintForColumn(column), self.fontMetrics().horizontalAdvance(name))
            self.setColumnWidth(column, widest + 18)

    def _sort(self, column: int) -> None:
        by = list(self._rows.readers)[column]
        self._by, self._descending = by, by == self._by and not self._descending
        self.show_rows(self.rows)
