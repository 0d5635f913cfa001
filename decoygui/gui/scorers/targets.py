"""The labelled pools that Fit and Evaluate share: those open in the window, and added folders."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.io.loading import Loaded, Skipped


TOPIC = "targets"


def has_answers(pool: Pool) -> bool:
    return pool.native is not None or not {"gdt_ts", "rmsd"}.isdisjoint(pool.columns)


class Targets(QObject):
    """Added folders stay out of the window's pools, so a hundred of them start no rankings."""

    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._state, self._jobs = bench.state, bench.jobs
        self.folders: dict[Path, Loaded] = {}
        self._unticked: set[Hashable] = set()
        self._state.pools_changed.connect(self._follow_pools)

    @staticmethod
    def of(bench: Workbench) -> "Targets":
        return bench.findChild(Targets) or Targets(bench)

    @property
    def pools(self) -> dict[Hashable, Pool]:
        """By a key that outlasts a newer version of an open pool."""
        pools: dict[Hashable, Pool] = {entry: entry.pool for entry in self._state.pools}
        return pools | {pool: pool for loaded in self.folders.values() for pool in loaded.pools}

    @property
    def chosen(self) -> dict[Hashable, Pool]:
        pools = self.pools.items()
        return {key: pool for key, pool in pools if has_answers(pool) and key not in self._unticked}

    @property
    def skipped(self) -> list["Skipped"]:
        return [each for loaded in self.folders.values() for each in loaded.skipped]

    def command(self, name: str, options: Sequence[object]) -> list[object]:
        """The command that reads the chosen targets, if they are just the added folders."""
        added = {pool for loaded in self.folders.values() for pool in loaded.pools}
        return [name, *self.folders, *options] if self.chosen.keys() == added else []

    def tick(self, keys: Sequence[Hashable], ticked: bool) -> None:
        self._unticked = self._unticked - set(keys) if ticked else self._unticked | set(keys)
        self.changed.emit()

    def add(self, folder: Path) -> None:
        """Load the targets at or under a folder. Adding it again reads it again."""

        def work(job: Job) -> "Loaded":
            from decoygui.workflows.targets import load_targets

            return load_targets([folder], job)

        def keep(loaded: "Loaded") -> None:
            self.folders[folder] = loaded
            self.changed.emit()

        self._jobs.submit(
            f"Load the targets in {folder.name}", work, keep, topic=TOPIC, replaces=False
        )

    def clear(self) -> None:
        self.folders = {}
        self._follow_pools()

    def _follow_pools(self) -> None:
        self._unticked &= self.pools.keys()
        self.changed.emit()
