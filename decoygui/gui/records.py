"""A short read-only table that sorts by a click on a heading."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from decoygui.gui.controls import paint_hint, tooltip
from decoygui.gui.eliding import shared_words, shortened
from decoygui.wording import cell_text

Record = Sequence[Any]
Index = QModelIndex | QPersistentModelIndex

ROOT = QModelIndex()
_PADDING, _ARROW = 10, 20  # pixels


class _Model(QAbstractTableModel):
    def __init__(self, headings: dict[str, str]) -> None:
        super().__init__()
        self.headings = list(headings.items())
        self.records: list[Record] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.records)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        value = self.records[index.row()][index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return cell_text("", value)
        if role == Qt.ItemDataRole.ToolTipRole and isinstance(value, str):
            return tooltip(value)
        if role == Qt.ItemDataRole.TextAlignmentRole and not isinstance(value, str):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            return self.headings[section][0]
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.headings[section][1])
        return None


class _Names(QStyledItemDelegate):
    """For a column of texts, which may be too narrow for them."""

    shared: frozenset[str] = frozenset()

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        width = option.rect.width() - _PADDING
        option.text = shortened(option.text, self.shared, option.fontMetrics, width)


class RecordTable(QTableView):
    """`headings` maps each to its tooltip, and those that are `stretched` share the spare room.

    A record may carry more values than are shown.
    """

    chosen = Signal(object)  # the record that the user has moved to

    def __init__(self, headings: dict[str, str], *stretched: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.empty_text = ""
        self._stretched = {list(headings).index(name): _Names(self) for name in stretched}
        self._model = _Model(headings)
        self._model.setParent(self)
        self._order: tuple[int, bool] | None = None
        self._filling = False
        self.setModel(self._model)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        make_compact(self)
        header = self.horizontalHeader()
        header.setResizeContentsPrecision(12)
        for section, names in self._stretched.items():
            self.setItemDelegateForColumn(section, names)
            header.setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)
        header.sectionClicked.connect(self._sort_by)
        self.selectionModel().selectionChanged.connect(self._announce)

    @property
    def records(self) -> list[Record]:
        return self._model.records

    def fill(
        self, records: Sequence[Record], current: Callable[[Record], bool] | None = None
    ) -> None:
        records = list(records)
        if self._order is not None:
            section, descending = self._order
            records.sort(key=lambda each: each[section] != each[section])  # NaN goes last
            known = sum(each[section] == each[section] for each in records)
            records[:known] = sorted(records[:known], key=lambda r: r[section], reverse=descending)
        self._filling = True
        if len(records) == len(self.records):
            self._model.records = records
            self.clearSelection()
            self.viewport().update()
        else:
            self._model.beginResetModel()
            self._model.records = records
            self._model.endResetModel()
        self._fit_columns()
        if current is not None:
            for row in [row for row, each in enumerate(records) if current(each)][:1]:
                self.selectRow(row)
        self._filling = False

    def _fit_columns(self) -> None:
        """Qt would leave room for a sort arrow in every heading, and crowd the names out."""
        for section, (heading, _) in enumerate(self._model.headings):
            if names := self._stretched.get(section):
                names.shared = shared_words([record[section] for record in self.records])
            else:
                arrow = _ARROW if self._order and self._order[0] == section else 0
                wanted = self.fontMetrics().horizontalAdvance(heading) + arrow
                self.setColumnWidth(
                    section, max(wanted, self.sizeHintForColumn(section)) + _PADDING
                )

    def _sort_by(self, section: int) -> None:
        self._order = (section, self._order == (section, False))
        order = Qt.SortOrder.DescendingOrder if self._order[1] else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().setSortIndicator(section, order)
        self.fill(self.records)

    def _announce(self) -> None:
        if not self._filling and (rows := self.selectionModel().selectedRows()):
            self.chosen.emit(self.records[rows[0].row()])

    def keyboardSearch(self, search: str) -> None:
        """Letters are shortcuts here."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.records:
            paint_hint(self.viewport(), self.empty_text)


def make_compact(table: QTableView) -> None:
    rows = table.verticalHeader()
    rows.hide()
    rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    rows.setMinimumSectionSize(1)
    rows.setDefaultSectionSize(table.fontMetrics().height() + 7)
    table.horizontalHeader().setHighlightSections(False)
    table.setTabKeyNavigation(False)
    table.setHorizontalScrollMode(table.ScrollMode.ScrollPerPixel)
