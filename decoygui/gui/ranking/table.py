"""The table. It keeps no selection of its own: Qt's takes seconds for a large, scattered one."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QTableView, QWidget

from decoygui.columns import Better
from decoygui.gui.controls import paint_hint
from decoygui.gui.eliding import shortened
from decoygui.gui.open_pool import Flag
from decoygui.gui.ranking.model import RankingModel
from decoygui.gui.ranking.sheet import FLAG, MODEL, NOTE, POOL
from decoygui.gui.ranking.widths import PADDING, Widths
from decoygui.gui.records import Index, make_compact
from decoygui.gui.state import State
from decoygui.gui.theme import colours, icon


class _NoteEditor(QStyledItemDelegate):
    """The note goes to the model that editing began on, even if the rows have moved since."""

    def __init__(self, state: State, model: RankingModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._state, self._model = state, model

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        self._entry, row = self._model.locate(index.row())
        self._name = self._entry.pool.models[row]
        self._line = QLineEdit(parent)
        return self._line

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        rows, note = (
            np.flatnonzero(self._entry.pool.models == self._name),
            self._line.text().strip(),
        )
        if (self._entry.notes[rows] != note).any():
            self._state.write_note({self._entry: rows}, note)


class RankingTable(QTableView):
    sort_wanted = Signal()
    note_closed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._state = state
        self.rows = RankingModel(state)
        self.rows.setParent(self)
        self.empty_text = ""
        self._anchor = 0
        self._return_to: tuple[int, int] | None = None  # the column and scroll before a note
        self.setModel(self.rows)
        self.widths = Widths(self, self.rows)
        self.setItemDelegate(_NoteEditor(state, self.rows, self))
        self.setAccessibleName("ranking")
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        make_compact(self)
        header = self.horizontalHeader()
        header.setSectionsMovable(True)
        header.setSortIndicatorShown(True)
        header.sectionClicked.connect(self._sort_by)

    def show_columns(self, hidden: set[str]) -> None:
        names = self.rows.sheet.names
        for section, name in enumerate(names):
            self.setColumnHidden(section, name in hidden)
        self.widths.arrange()
        name, descending = self.rows.sorted_by
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(names.index(name) if name in names else -1, order)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.widths.arrange()

    def _sort_by(self, section: int) -> None:
        """The first click puts the best first."""
        name = self.rows.sheet.names[section]
        column = self.rows.sheet.columns.get(name)
        best_is_last = name == FLAG or (column is not None and column.better is Better.HIGHER)
        last, descending = self.rows.sorted_by
        self.rows.sorted_by = (name, not descending if name == last else best_is_last)
        self.sort_wanted.emit()

    def follow_current_row(self, scroll: bool) -> None:
        entry, rows = self._state.current, self.rows
        if entry is not None and entry.row is not None and entry in rows.sheet.entries:
            found = np.flatnonzero(rows.lines == rows.sheet.line_of(entry, entry.row))
            if len(found) and found[0] != self.currentIndex().row():
                self._anchor = int(found[0])
                self.setAutoScroll(False)
                self.setCurrentIndex(rows.index(self._anchor, max(self.currentIndex().column(), 0)))
                self.setAutoScroll(True)
                top = self.rowViewportPosition(self._anchor)
                if scroll and not 0 <= top <= self.viewport().height() - self.rowHeight(0):
                    self.verticalScrollBar().setValue(self._anchor)
        self.viewport().update()

    def edit_note(self) -> None:
        if self.currentIndex().isValid():
            section = self.rows.sheet.names.index(NOTE)
            self._return_to = self.currentIndex().column(), self.horizontalScrollBar().value()
            self.showColumn(section)
            self.setCurrentIndex(self.currentIndex().siblingAtColumn(section))
            self.edit(self.currentIndex())

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)
        if self._return_to is not None:
            (section, across), self._return_to = self._return_to, None
            self.setCurrentIndex(self.currentIndex().siblingAtColumn(section))
            self.horizontalScrollBar().setValue(across)
        self.note_closed.emit()

    def _choose(self, position: int, extend: bool = False, toggle: bool = False) -> None:
        sheet, lines = self.rows.sheet, self.rows.lines
        if not extend:
            self._anchor = position
        first, last = sorted((self._anchor, position))
        chosen = lines[first : last + 1]
        if toggle:
            chosen = np.setxor1d(np.flatnonzero(sheet.joined(lambda each: each.selected)), chosen)
        entry, row = self.rows.locate(position)
        self._state.show(entry)
        self._state.select_across(sheet.split(chosen), row if lines[position] in chosen else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index, keys = self.indexAt(event.position().toPoint()), event.modifiers()
        if not index.isValid():
            return
        entry, row = self.rows.locate(index.row())
        if event.button() == Qt.MouseButton.LeftButton or not entry.selected[row]:
            extend = bool(keys & Qt.KeyboardModifier.ShiftModifier)
            self._choose(index.row(), extend, bool(keys & Qt.KeyboardModifier.ControlModifier))
        on_flag = self.rows.sheet.names[index.column()] == FLAG
        if on_flag and event.button() == Qt.MouseButton.LeftButton and not keys:
            flag = Flag.NONE if entry.flags[row] else Flag.FLAGGED
            self._state.flag({entry: np.array([row])}, flag)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before = self.currentIndex().row()
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton and self.currentIndex().row() != before:
            self._choose(self.currentIndex().row(), extend=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and len(self.rows.lines):
            position = 0 if event.key() == Qt.Key.Key_Home else len(self.rows.lines) - 1
            self.setCurrentIndex(self.rows.index(position, max(self.currentIndex().column(), 0)))
        else:
            super().keyPressEvent(event)
        if self.currentIndex().row() != before and self.currentIndex().isValid():
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._choose(self.currentIndex().row(), extend)

    def keyboardSearch(self, search: str) -> None:
        """Letters are shortcuts here. Qt would look through every row for them."""

    def paintEvent(self, event: QPaintEvent) -> None:
        """Row by row in one call, where Qt would ask the model seven questions about each cell."""
        area, dirty = self.viewport().rect(), event.rect()
        if not len(self.rows.lines):
            paint_hint(self.viewport(), self.empty_text)
            return
        with QPainter(self.viewport()) as painter:
            spans = [
                (name, self.columnViewportPosition(section), self.columnWidth(section))
                for section, name in enumerate(self.rows.sheet.names)
            ]
            spans = [
                span
                for span in spans
                if span[2] and dirty.left() - span[2] < span[1] <= dirty.right()
            ]
            first, last = self.rowAt(dirty.top()), self.rowAt(dirty.bottom())
            end = last + 1 if last >= 0 else len(self.rows.lines)
            for position in range(first, end) if first >= 0 else ():
                top, height = self.rowViewportPosition(position), self.rowHeight(position)
                self._paint_row(painter, position, QRect(0, top, area.width(), height), spans)

    def _paint_row(
        self, painter: QPainter, position: int, band: QRect, spans: list[tuple[str, int, int]]
    ) -> None:
        theme, (entry, row) = colours(), self.rows.locate(position)
        if row >= len(entry.pool):
            return
        painter.fillRect(band, theme.stripe if position % 2 else theme.base)
        if entry.selected[row]:
            wash = QColor(theme.accent)
            wash.setAlpha(60)
            painter.fillRect(band, wash)
        if entry is self._state.current and row == entry.row:
            painter.fillRect(QRect(0, band.top(), 3, band.height()), theme.selection)
        flag, metrics = entry.flags[row], painter.fontMetrics()
        painter.setPen(theme.muted if flag == Flag.REJECTED else theme.text)
        for name, left, width in spans:
            cell = QRect(left + PADDING, band.top(), width - 2 * PADDING, band.height())
            if name == FLAG and flag:
                mark = ("flag", theme.flagged) if flag > 0 else ("close", theme.problem)
                icon(*mark).paint(painter, cell.adjusted(0, 3, 0, -3))
            elif name != FLAG:
                text = self.rows.text(entry, row, name)
                right = self.rows.sheet.is_numeric(name)
                side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
                if name in (MODEL, POOL):
                    shared = entry.shared_words if name == MODEL else frozenset()
                    text = shortened(text, shared, metrics, cell.width())
                else:
                    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, cell.width())
                painter.drawText(cell, side | Qt.AlignmentFlag.AlignVCenter, text)
