"""What the window shows, with no widgets. Views change it and listen to it, never to each other."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtGui import QUndoStack

from decoygui.arrays import Bools, Floats, Ints
from decoygui.gui.filtering import Filter
from decoygui.gui.marks import Marking
from decoygui.gui.open_pool import Flag, OpenPool, Result
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.io.loading import Skipped
    from decoygui.workflows.train import Training

Rows = Mapping[OpenPool, Ints]  # models of one pool or of several


class State(QObject):
    """When the current pool is switched or replaced, every signal about it is sent."""

    pools_changed = Signal()  # one was opened, closed or replaced by a newer one
    pool_changed = Signal()  # the current pool, its training or what is out of date in it
    selection_changed = Signal()  # the selection or the current row
    visible_changed = Signal()
    marks_changed = Signal()  # flags or notes
    emptied = Signal()  # for a moment no pool is current, so that views let go of closed ones
    line_drawn = Signal()  # in the landscape, for a walk
    walk_changed = Signal()
    embedding_wanted = Signal(str)  # for the landscape to show

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.pools: list[OpenPool] = []
        self.current: OpenPool | None = None
        self.undo = QUndoStack(self)
        self.filter = Filter()
        self.skipped: list[Skipped] = []
        self.all_pools = False  # whether the table shows them all

    @property
    def pool(self) -> Pool | None:
        return self.current.pool if self.current else None

    @property
    def training(self) -> "Training | None":
        return self.current.training if self.current else None

    @property
    def row(self) -> int | None:
        return self.current.row if self.current else None

    @property
    def best_row(self) -> int:
        """Until the pool is ranked, its first."""
        pool = self.pool
        return int(pool["rank"].argmin()) if pool is not None and "rank" in pool.columns else 0

    @property
    def shown_row(self) -> int:
        """The current model or, until there is one, the best."""
        return self.best_row if self.row is None else self.row

    @property
    def selection(self) -> Ints:
        """The selected rows of the current pool, in the pool's order."""
        return np.flatnonzero(self.current.selected if self.current else [])

    @property
    def selections(self) -> Rows:
        """The selected rows of each listed pool that has some."""
        return {each: np.flatnonzero(each.selected) for each in self.listed if each.selected.any()}

    @property
    def in_view(self) -> Rows:
        """The visible rows of each listed pool that has some."""
        return {each: np.flatnonzero(each.visible) for each in self.listed if each.visible.any()}

    @property
    def visible(self) -> Bools:
        """(decoys,): those that Isolate, the search and the filters leave in view."""
        return self.current.visible if self.current else np.zeros(0, bool)

    @property
    def listed(self) -> list[OpenPool]:
        """The pools in the table."""
        return self.pools if self.all_pools else [self.current] if self.current else []

    def joined(self, array: str) -> NDArray[Any]:
        """One of the listed pools' arrays, such as "flags", end to end."""
        return np.concatenate([np.zeros(0, bool), *map(attrgetter(array), self.listed)])

    def top_rows(self, count: int) -> Ints:
        """The best models of the current pool, best first. None before it is ranked."""
        if self.pool is None or "rank" not in self.pool.columns:
            return np.zeros(0, int)
        ranks = self.pool["rank"]
        rows = np.argpartition(ranks, min(count, len(ranks) - 1))[:count]
        return rows[np.argsort(ranks[rows])]

    def caveat(self, result: Result) -> str:
        """What to say beside a result of the current pool, if it is out of date."""
        why = self.current.outdated.get(result) if self.current else None
        return f"Out of date: {why}." if why else ""

    def add(self, pools: Sequence[OpenPool], show: bool = True) -> None:
        self.pools = [*self.pools, *pools]
        for each in pools:
            each.matching = self.filter.passes(each)
        self.pools_changed.emit()
        if show:
            self.show(pools[0])

    def close(self, pools: Sequence[OpenPool]) -> None:
        self.pools = [each for each in self.pools if each not in pools]
        self.undo.clear()
        if not self.pools:
            self.skipped, self.filter, self.all_pools = [], Filter(), False
        following = next((e for e in [self.current, *self.pools] if e in self.pools), None)
        self.current = None
        self.pools_changed.emit()
        self._announce()
        self.emptied.emit()
        if following is not None:
            self.show(following)

    def show(self, entry: OpenPool) -> None:
        if entry is not self.current:
            self.current = entry
            self._announce()

    def replace_pool(self, entry: OpenPool, pool: Pool, result: Result | None = None) -> None:
        """Take what a job made of `entry.pool`. `result` is then no longer out of date."""
        entry.adopt(pool)
        entry.matching = self.filter.passes(entry)
        if result is not None:
            entry.finished.add(result)
            entry.outdated.pop(result, None)
        self.pools_changed.emit()
        if entry is self.current:
            self._announce()

    def set_training(
        self, entry: OpenPool, training: "Training", native: Mapping[str, Floats] | None = None
    ) -> None:
        """`native` is where each of its two embeddings places the native."""
        entry.training = training
        for name, model in (("autoencoder", training.model), ("pca", training.pca)):
            entry.embedders[name] = model
            entry.native_codes.pop(name, None)
        entry.native_codes.update(native or {})
        self.replace_pool(entry, training.pool, Result.TRAINING)

    def set_outdated(self, entry: OpenPool, result: Result, why: str) -> None:
        if result in entry.finished and result not in entry.outdated:
            entry.outdated[result] = why
            self.pool_changed.emit()

    @contextmanager
    def in_one_step(self) -> Iterator[None]:
        """Change any number of pools, and tell the views once."""
        with QSignalBlocker(self):
            yield
        self.pools_changed.emit()
        self._announce()

    def _announce(self) -> None:
        self.pool_changed.emit()
        self.visible_changed.emit()
        self.selection_changed.emit()
        self.marks_changed.emit()

    def select(self, rows: Ints | Sequence[int], row: int | None = None) -> None:
        """Select these in the current pool. The current row is `row`, or the best of them."""
        if self.current is not None:
            self.select_across({self.current: np.asarray(rows, int)}, row)

    def select_across(self, rows: Rows, row: int | None = None) -> None:
        for each in self.listed:
            each.selected = np.zeros(len(each.selected), bool)
            if each in rows:
                each.selected[rows[each]] = True
        if self.current is not None:
            own, pool = self.selection, self.current.pool
            if row is None and len(own):
                row = own[np.argmin(pool["rank"][own]) if "rank" in pool.columns else 0]
            self.current.row = None if row is None else int(row)
        self.selection_changed.emit()

    def isolate(self) -> None:
        for each in self.listed:
            each.isolated = each.selected.copy()
        self.visible_changed.emit()

    def show_all(self) -> None:
        for each in self.pools:
            each.isolated = np.ones(len(each.pool), bool)
        self.set_filter(Filter())

    def set_filter(self, wanted: Filter) -> None:
        self.filter = wanted
        for each in self.pools:
            each.matching = wanted.passes(each)
        self.visible_changed.emit()

    def list_all_pools(self, wanted: bool) -> None:
        self.all_pools = wanted
        self.pools_changed.emit()
        self.selection_changed.emit()

    def select_all(self) -> None:
        self.select_across(self.in_view, self.row)

    def flag(self, rows: Rows, flag: Flag) -> None:
        if count := sum(map(len, rows.values())):
            verb = {Flag.FLAGGED: "Flag", Flag.REJECTED: "Reject", Flag.NONE: "Unflag"}[flag]
            text = f"{verb} {count:,} Models" if count > 1 else f"{verb} Model"
            self.undo.push(Marking(text, rows, "flags", flag, self._marked))

    def write_note(self, rows: Rows, note: str) -> None:
        self.undo.push(Marking("Write Note", rows, "notes", note, self._marked))

    def _marked(self) -> None:
        self.marks_changed.emit()
        if self.filter.reads_marks:
            self.set_filter(self.filter)
