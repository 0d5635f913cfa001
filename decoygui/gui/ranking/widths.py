"""How wide the table's columns are."""

import heapq

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QTableView

from decoygui.gui.ranking.model import RankingModel
from decoygui.gui.ranking.sheet import FLAG, MODEL, NOTE

PADDING = 6  # pixels, at each side of a cell's text
_WIDEST = 260  # of a column that has no claim to the spare room
_NARROWEST_NAMES = 140
_NAMES_SEEN = 5000  # are enough to find the longest


class Widths(QObject):
    """Each is fitted once to its text, and stays as the user leaves it."""

    def __init__(self, table: QTableView, rows: RankingModel) -> None:
        super().__init__(table)
        self._table, self._rows = table, rows
        self._fitted: dict[str, int] = {}
        self._fitted_to = 0  # so many models
        self._dragged: dict[str, int] = {}
        self._arranging = False
        table.horizontalHeader().sectionResized.connect(self._remember)

    def forget(self) -> None:
        self._fitted, self._dragged = {}, {}

    def arrange(self) -> None:
        """Names give way if that makes the columns fit, and notes take the room that is left."""
        table, sheet = self._table, self._rows.sheet
        if len(sheet) != self._fitted_to:
            self._fitted, self._fitted_to = {}, len(sheet)
        names = enumerate(sheet.names if len(self._rows.lines) else ())
        sections = {name: at for at, name in names if not table.isColumnHidden(at)}
        for name in sections.keys() - self._fitted.keys():
            self._fitted[name] = self._fit(sections[name], name)
        widths = {name: self._dragged.get(name, self._fitted[name]) for name in sections}
        spare = table.viewport().width() - sum(widths.values())
        elastic = NOTE if spare > 0 else MODEL
        if elastic in widths.keys() - self._dragged.keys():
            helps = spare > 0 or widths[MODEL] + spare >= _NARROWEST_NAMES
            widths[elastic] = widths[elastic] + spare if helps else min(widths[MODEL], _WIDEST)
        self._arranging = True
        for name, width in widths.items():
            table.setColumnWidth(sections[name], width)
        self._arranging = False

    def _fit(self, section: int, name: str) -> int:
        rows, advance = self._rows, self._table.fontMetrics().horizontalAdvance
        if name == MODEL:
            models = rows.sheet.joined(lambda entry: entry.pool.models)
            texts = heapq.nlargest(50, models[:: len(models) // _NAMES_SEEN + 1], key=len)
        else:
            sample = np.linspace(0, len(rows.lines) - 1, 12, dtype=int).tolist()
            texts = [rows.text(*rows.locate(each), name) for each in sample if name != FLAG]
        heading = advance(rows.headerData(section, Qt.Orientation.Horizontal)) + 8 * (name != FLAG)
        width = max([heading, *map(advance, texts), 60 * (name == NOTE)]) + 2 * PADDING + 4
        return width if name == MODEL else min(width, _WIDEST)

    def _remember(self, section: int, before: int, width: int) -> None:
        """A column that is hidden or shown has no width on one side of the change."""
        if not self._arranging and before and width and section < len(self._rows.sheet.names):
            self._dragged[self._rows.sheet.names[section]] = width
