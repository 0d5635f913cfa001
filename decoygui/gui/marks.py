"""A change of flags or notes that can be undone."""

from collections.abc import Callable, Mapping
from typing import Literal

import numpy as np
from PySide6.QtGui import QUndoCommand

from decoygui.arrays import Ints
from decoygui.gui.open_pool import OpenPool, find_rows


class Marking(QUndoCommand):
    def __init__(
        self,
        text: str,
        rows: Mapping[OpenPool, Ints],
        marks: Literal["flags", "notes"],
        value: int | str,
        changed: Callable[[], object],
    ) -> None:
        super().__init__(text)
        self._marks, self._value, self._changed = marks, value, changed
        self._before = [
            (entry, entry.pool.models, own, getattr(entry, marks)[own])
            for entry, own in rows.items()
        ]

    def redo(self) -> None:
        self._write(undoing=False)

    def undo(self) -> None:
        self._write(undoing=True)

    def _write(self, undoing: bool) -> None:
        for entry, models, rows, before in self._before:
            if models is not entry.pool.models:  # files were added since, or a native taken out
                rows = find_rows(entry.pool.models, models[rows])
            kept = np.flatnonzero(rows >= 0)
            getattr(entry, self._marks)[rows[kept]] = before[kept] if undoing else self._value
            entry.unexported[rows[kept]] = True
        self._changed()
