"""Which models the search and the filters leave in view."""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Bools
from decoygui.gui.open_pool import Flag, OpenPool


@dataclass(frozen=True)
class Range:
    """Both ends count. An empty value lies in no range."""

    column: str
    low: float = -np.inf
    high: float = np.inf

    def passes(self, entry: OpenPool) -> Bools:
        column = entry.pool.columns.get(self.column)
        if column is None or not column.is_numeric:
            return np.zeros(len(entry.pool), bool)
        return (column.values >= self.low) & (column.values <= self.high)


@dataclass(frozen=True)
class Filter:
    text: str = ""  # part of a model's name or note, in any letter case
    ranges: tuple[Range, ...] = ()
    flags: tuple[Flag, ...] = tuple(Flag)

    @property
    def reads_marks(self) -> bool:
        return bool(self.text) or len(self.flags) < len(Flag)

    def passes(self, entry: OpenPool) -> Bools:
        passing = np.ones(len(entry.pool), bool)
        if text := self.text.casefold():
            passing = np.array([text in name for name in entry.folded_names])
            noted = np.flatnonzero(entry.notes != "")
            passing[[row for row in noted if text in entry.notes[row].casefold()]] = True
        for each in self.ranges:
            passing &= each.passes(entry)
        for flag in set(Flag) - set(self.flags):
            passing &= entry.flags != flag
        return passing
