"""Which pools hold work that would be lost. What comes back with no click is not work."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self
from weakref import WeakKeyDictionary

import numpy as np

from decoygui.arrays import Ints, Texts
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.request import Request, Status
from decoygui.gui.workbench import Workbench
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.embedding.embedder import Embedder


@dataclass(frozen=True, eq=False)
class Stamp:
    """What the user had made of a pool at one moment."""

    inputs: Pool
    choices: tuple[object, ...]
    embedders: "dict[str, Embedder]"
    flags: Ints
    notes: Texts

    @classmethod
    def of(cls, entry: OpenPool) -> Self:
        marks = entry.flags.copy(), entry.notes.copy()
        return cls(entry.inputs, _choices(entry), dict(entry.embedders), *marks)


class Unsaved:
    def __init__(self, bench: Workbench) -> None:
        self._state = bench.state
        self._automatic: WeakKeyDictionary[OpenPool, Embedder] = WeakKeyDictionary()
        self.start_from(None)
        bench.jobs.ended.connect(self._note_training)

    def start_from(self, stamps: Mapping[OpenPool, Stamp] | None) -> None:
        """What the project's file has. None: there is no project, and pools are just looked at."""
        self._saved = WeakKeyDictionary(stamps or {})
        self._count = None if stamps is None else len(stamps)

    def anything(self) -> bool:
        pools = self._state.pools
        return bool(pools) and (self._count not in (None, len(pools)) or any(map(self.has, pools)))

    def has(self, entry: OpenPool) -> bool:
        if self._count is None:
            return bool(entry.unexported_marks.any()) or self._has_models(entry, {})
        saved = self._saved.get(entry)
        return (
            saved is None
            or saved.inputs is not entry.inputs
            or saved.choices != _choices(entry)
            or not np.array_equal(saved.flags, entry.flags)
            or not np.array_equal(saved.notes, entry.notes)
            or self._has_models(entry, saved.embedders)
        )

    def _has_models(self, entry: OpenPool, saved: "Mapping[str, Embedder]") -> bool:
        return any(
            name != "pca"
            and model is not saved.get(name)
            and model is not self._automatic.get(entry)
            for name, model in entry.embedders.items()
        )

    def _note_training(self, request: Request) -> None:
        entry = request.entry
        if request.automatic and request.status is Status.DONE and entry and entry.training:
            self._automatic[entry] = entry.training.model


def _choices(entry: OpenPool) -> tuple[object, ...]:
    return entry.pool.selection, entry.method, entry.cluster_settings.get_params()
