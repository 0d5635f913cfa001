"""The window's state as a project."""

from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from decoygui.gui.exporting import marked
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.projects.unsaved import Stamp
from decoygui.gui.workbench import Workbench
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.io.project.project import Project


class Snapshot:
    """Taken in a moment on the window's thread, and made into a project on another.

    `base` is the project that the window has open, without its pools.
    """

    def __init__(self, bench: Workbench, base: "Project | None", panels: dict[str, Any]) -> None:
        state = bench.state
        self.stamps = {entry: Stamp.of(entry) for entry in state.pools}
        self._entries = [copy(entry) for entry in state.pools]
        self._pool_views = [_view_of(entry) for entry in state.pools]
        self._current = state.pools.index(state.current) if state.current else 0
        self._base, self._skipped = base, list(state.skipped)
        self._views = {
            "search": state.filter.text,
            "flags": list(state.filter.flags),
            "all_pools": state.all_pools,
            "model_settings": bench.model_settings.get_params(),
            "panels": panels,
        }

    def project(self) -> "Project":
        from decoygui.io.names import numbered
        from decoygui.io.project.project import Project

        names = numbered([entry.pool.name for entry in self._entries])
        entries = dict(zip(names, self._entries, strict=True))
        stamps = dict(zip(names, self.stamps.values(), strict=True))
        views = dict(zip(names, self._pool_views, strict=True))
        return replace(
            self._base or Project([]),
            pools=[_pool_of(name, entries[name], stamps[name]) for name in names],
            skipped=self._skipped,
            natives={name: e.offered_native for name, e in entries.items() if e.offered_native},
            inputs={name: replace(entry.inputs, name=name) for name, entry in entries.items()},
            views=self._views | {"current": names[self._current], "pools": views},
        )


def _view_of(entry: OpenPool) -> dict[str, Any]:
    return {
        "models": len(entry.pool),
        "row": entry.row,
        "selected": np.flatnonzero(entry.selected),
        "isolated": None if entry.isolated.all() else np.flatnonzero(entry.isolated),
        "outdated": dict(entry.outdated),
    }


def _pool_of(name: str, entry: OpenPool, stamp: Stamp) -> Pool:
    pool = marked(entry.pool, stamp.flags, stamp.notes, np.arange(len(entry.pool)))
    makers = {**stamp.embedders, "ranking": entry.method, "clusters": entry.cluster_settings}
    return replace(pool, name=name).with_makers(makers)
