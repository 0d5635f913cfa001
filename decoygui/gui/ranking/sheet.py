"""The rows of one or several pools, end to end, as plain arrays."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from decoygui.arrays import Ints
from decoygui.columns import Column, Role
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.state import Rows

FLAG, POOL, MODEL, NOTE = "flag", "pool", "model", "note"

_USUAL = (
    FLAG, POOL, "rank", MODEL, "score", "near_native", "cluster", "plddt", "iptm",
    "rosetta_score", "gdt_ts", "rmsd",
)  # fmt: skip
_MOST_NATURAL = 10_000  # texts; reading the numbers in more than these would be felt


class Sheet:
    """A line is a row of the whole sheet. It is made anew whenever a pool changes."""

    def __init__(self, entries: Sequence[OpenPool]) -> None:
        self.entries = list(entries)
        self._pools = [each.pool for each in entries]
        self._starts = np.cumsum([0, *map(len, self._pools)])
        self.columns: dict[str, Column] = {}  # the first of each name, for its description
        for pool in reversed(self._pools):
            self.columns.update(pool.columns)
        if all(
            np.isnan(pool["near_native"]).all()
            for pool in self._pools
            if "near_native" in pool.columns
        ):
            self.columns.pop("near_native", None)  # the method has no calibration
        own = [FLAG, MODEL, NOTE, *([POOL] if len(entries) > 1 else [])] if entries else []
        joined = (name for each in entries for name in each.joined_columns)
        wanted = dict.fromkeys([*_USUAL, *joined, NOTE])
        if "rosetta_score_2" in self.columns:  # no one total covers the pool
            del wanted["rosetta_score"]
        self.usual = [name for name in wanted if name in own or name in self.columns]
        others = [name for name in self.columns if name not in wanted]
        others.sort(key=lambda name: self.columns[name].role == Role.DETAIL)
        self.names = self.usual + others  # the others are hidden until they are asked for
        self._orders: dict[tuple[str, bool], Ints] = {}

    def __len__(self) -> int:
        return int(self._starts[-1])

    def shows(self, entries: Sequence[OpenPool]) -> bool:
        """Whether it is still right for these."""
        return self.entries == entries and self._pools == [each.pool for each in entries]

    def is_numeric(self, name: str) -> bool:
        return name in self.columns and self.columns[name].is_numeric and name not in (FLAG, NOTE)

    def locate(self, line: int) -> tuple[OpenPool, int]:
        index = int(self._starts.searchsorted(line, "right")) - 1
        return self.entries[index], line - int(self._starts[index])

    def line_of(self, entry: OpenPool, row: int) -> int:
        return int(self._starts[self.entries.index(entry)]) + row

    def split(self, lines: Ints) -> Rows:
        """The rows of each pool that has some of these lines."""
        lines = np.sort(lines)
        cuts = lines.searchsorted(self._starts)
        return {
            self.entries[index]: lines[cuts[index] : cuts[index + 1]] - self._starts[index]
            for index in np.flatnonzero(np.diff(cuts))
        }

    def joined(self, part: Callable[[OpenPool], NDArray[Any]]) -> NDArray[Any]:
        parts = [part(each) for each in self.entries] or [np.zeros(0, bool)]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def values_in(self, entry: OpenPool, name: str) -> NDArray[Any]:
        pool = entry.pool
        if name == POOL:
            return np.broadcast_to(np.array(pool.name, object), len(pool))
        own = {FLAG: entry.flags, MODEL: pool.models, NOTE: entry.notes}
        if name in own:
            return own[name]
        if name in pool.columns:
            return pool[name]
        empty = np.array(np.nan) if self.is_numeric(name) else np.array("", object)
        return np.broadcast_to(empty, len(pool))

    def order(self, name: str, descending: bool) -> Ints:
        """All the lines, sorted. Empty values come last either way, and ties go by rank."""
        if name not in self.names:
            return np.arange(len(self))
        if (name, descending) not in self._orders or name in (FLAG, NOTE):
            values = self.joined(lambda entry: self.values_in(entry, name))
            if values.dtype == object:
                values = _alphabetical_places(values)
            keys = -values.astype(float) if descending else values.astype(float)
            order = np.argsort(keys)  # several times quicker than a stable sort
            sorted_keys = keys[order]
            ties = sorted_keys[1:] == sorted_keys[:-1]
            ties |= np.isnan(sorted_keys[:-1])
            if ties.any():
                by_rank = self._by_score() if name == "rank" else self.order("rank", False)
                places = np.empty(len(self), np.int64)
                places[by_rank] = np.arange(len(self))
                groups = np.append(0, np.cumsum(~ties))
                order = by_rank[np.sort(groups * len(self) + places[order]) % len(self)]
            self._orders[name, descending] = order
        return self._orders[name, descending]

    def _by_score(self) -> Ints:
        """Orders the equal ranks of different pools: in a design run, every model is first."""
        if not self.is_numeric("score"):
            return np.arange(len(self))
        return np.argsort(-self.joined(lambda each: self.values_in(each, "score")), kind="stable")


def _alphabetical_places(texts: NDArray[Any]) -> NDArray[np.float64]:
    """Equal texts get equal places, and empty ones NaN. model_2 comes before model_10."""
    filled = np.flatnonzero(texts != "")
    keys = texts[filled]
    if len(keys) <= _MOST_NATURAL:
        keys[:] = [re.sub(r"\d+", lambda run: run[0].zfill(12), str(key).lower()) for key in keys]
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    places = np.full(len(texts), np.nan)
    places[filled[order]] = np.cumsum(np.append(False, ordered[1:] != ordered[:-1]))[: len(order)]
    return places
