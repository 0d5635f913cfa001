"""A pool in the window, with everything that the user has done to it."""

from collections.abc import Sequence
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from decoygui.arrays import Ints, Texts
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.workflows.train import Training


class Flag(IntEnum):
    REJECTED = -1
    NONE = 0
    FLAGGED = 1


class Result(StrEnum):
    """What has to be computed again when a pool's models or residues change."""

    RANKING = "ranking"
    CLUSTERS = "clusters"
    LANDSCAPE = "landscape"
    TRAINING = "training"


def find_rows(models: Texts, names: Texts) -> Ints:
    """The row of each name among `models`, or -1."""
    rows = {name: row for row, name in enumerate(models)}
    return np.fromiter((rows.get(name, -1) for name in names), int, len(names))


class OpenPool:
    """Views read it, and change it only through `State`. Its arrays have one value a decoy."""

    def __init__(self, pool: Pool, paths: Sequence[Path] = ()) -> None:
        self.pool = pool
        self.paths = list(paths)
        self.tables: list[Path] = []
        self.native_source: Path | str | None = None  # a file, or the name of one of the models
        self.offered_native: str | None = None
        self.residue_selection = ""
        self.whole: Pool | None = None  # with all its residues, while there is a selection
        self.method = "auto"
        self.training: Training | None = None
        self.finished: set[Result] = set()
        self.outdated: dict[Result, str] = {}  # and why

        self.row: int | None = None  # the model that the keyboard is on
        self.selected = np.zeros(len(pool), bool)
        self.isolated = np.ones(len(pool), bool)
        self.matching = np.ones(len(pool), bool)  # passes the search and the filters
        self.flags = np.zeros(len(pool), np.int8)
        self.notes = np.full(len(pool), "", object)
        self.unexported = np.zeros(len(pool), bool)  # its flag or note changed since an export

    @property
    def has_unexported_marks(self) -> bool:
        rows = self.unexported
        return bool(self.flags[rows].any() or (self.notes[rows] != "").any())

    def adopt(self, pool: Pool) -> None:
        """Take a newer pool. Marks follow their models by name if the rows have changed."""
        old, self.pool = self.pool, pool
        if pool.models is not old.models and not np.array_equal(pool.models, old.models):
            self._move_rows(find_rows(old.models, pool.models))
            self.outdated.update(dict.fromkeys(self.finished, "the models have changed"))

    def _move_rows(self, former: Ints) -> None:
        def moved(values: NDArray[Any], new: object) -> NDArray[Any]:
            return np.append(values, np.array([new], values.dtype))[former]

        if self.row is not None:
            self.row = next(iter(np.flatnonzero(former == self.row).tolist()), None)
        self.selected = moved(self.selected, False)
        self.isolated = moved(self.isolated, True)
        self.matching = moved(self.matching, True)
        self.flags = moved(self.flags, Flag.NONE)
        self.notes = moved(self.notes, "")
        self.unexported = moved(self.unexported, False)

    def arguments(self) -> list[str]:
        """What makes a command read this pool as the window has it."""
        words = [str(path) for path in self.paths]
        for table in self.tables:
            words += ["--scores", str(table)]
        if isinstance(self.native_source, Path):
            words += ["--native", str(self.native_source)]
        if self.residue_selection:
            words += ["--residues", self.residue_selection]
        return words
