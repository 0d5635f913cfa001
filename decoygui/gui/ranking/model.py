"""The sheet as Qt sees it. Sorting and filtering only rewrite one array of lines."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from decoygui.arrays import Ints
from decoygui.columns import Better, Role
from decoygui.gui.controls import titled, tooltip
from decoygui.gui.open_pool import Flag, OpenPool
from decoygui.gui.ranking.sheet import FLAG, MODEL, NOTE, Sheet
from decoygui.gui.records import ROOT, Index
from decoygui.gui.state import State
from decoygui.wording import cell_text

_TIPS = {
    FLAG: "Click to flag a model. F flags the selection, X rejects it and U clears either.",
    MODEL: "The file's path inside the folder or archive, with a tag if it holds several models.",
    NOTE: "Double-click to write a note.",
}


class RankingModel(QAbstractTableModel):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.sheet = Sheet([])
        self.lines: Ints = np.zeros(0, int)  # those in view, from the top
        self.sorted_by = ("rank", False)  # and whether descending

    def update(self) -> None:
        sheet = self.sheet if self.sheet.shows(self._state.listed) else Sheet(self._state.listed)
        order = sheet.order(*self.sorted_by)
        lines = order[sheet.joined(lambda entry: entry.visible)[order]]
        # A reset would forget the keyboard's place and the order of the columns.
        reshaped = sheet.names != self.sheet.names or len(lines) != len(self.lines)
        if reshaped:
            self.beginResetModel()
        self.sheet, self.lines = sheet, lines
        if reshaped:
            self.endResetModel()

    def locate(self, position: int) -> tuple[OpenPool, int]:
        return self.sheet.locate(int(self.lines[position]))

    def text(self, entry: OpenPool, row: int, name: str) -> str:
        values = self.sheet.values_in(entry, name)
        if row >= len(values):  # the pool has just lost rows, and `update` is on its way
            return ""
        return Flag(values[row]).word if name == FLAG else cell_text(name, values[row])

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.sheet.names)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        name = self.sheet.names[index.column()]
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return self.text(*self.locate(index.row()), name)
        if role == Qt.ItemDataRole.ToolTipRole and not self.sheet.is_numeric(name):
            return tooltip(self.data(index))
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.isValid() and self.sheet.names[index.column()] == NOTE:
            return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable
        return Qt.ItemFlag.ItemIsEnabled

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.sheet.names):
            return None
        name = self.sheet.names[section]
        column = self.sheet.columns.get(name)
        if role == Qt.ItemDataRole.DisplayRole:
            return titled(column) if column else name
        if role == Qt.ItemDataRole.ToolTipRole and column is None:
            return tooltip(_TIPS.get(name, ""))
        if role == Qt.ItemDataRole.ToolTipRole and column is not None:
            better = (
                "" if column.better is Better.NEITHER else f"{column.better.title()} is better."
            )
            label = "It needed the native." if column.role is Role.LABEL else ""
            return tooltip(" ".join(filter(None, [column.origin, better, label])))
        return None
