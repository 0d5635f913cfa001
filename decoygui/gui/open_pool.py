"""A pool in the window, with everything that the user has done to it."""

from collections.abc import Sequence
from enum import IntEnum, StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from decoygui.arrays import Bools, Floats, Ints, Texts
from decoygui.geometry.cluster_settings import ClusterSettings
from decoygui.gui.eliding import shared_words
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.embedding.embedder import Embedder
    from decoygui.workflows.train import Training


class Flag(IntEnum):
    REJECTED = -1
    NONE = 0
    FLAGGED = 1

    @property
    def word(self) -> str:
        return self.name.lower() if self else ""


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


def is_design_run(entries: "Sequence[OpenPool]") -> bool:
    """It has a pool for each model, so only the table of them all is of any use."""
    return len(entries) > 1 and len(entries[0].pool) == 1


class OpenPool:
    """Views read it, and change it only through `State`. Its arrays have one value a decoy."""

    def __init__(self, pool: Pool, paths: Sequence[Path] = ()) -> None:
        self.pool = pool
        self.inputs = pool  # with its tables and native, all its residues, and no results
        self.paths = list(paths)
        self.tables: list[Path] = []
        self.joined_columns: list[str] = []  # what those tables added
        self.native_file: Path | None = None
        self.offered_native: str | None = None
        self.verdicts: list[str] = []  # how far the ranking can be trusted
        self.cluster_settings = ClusterSettings()
        self.method = "auto"
        self.training: Training | None = None
        self.training_begun = False  # it starts by itself only once
        self.embedders: dict[str, Embedder] = {}  # behind the pool's embeddings, by their names
        self.native_codes: dict[str, Floats] = {}  # where each of those places the native
        self.finished: set[Result] = set()
        self.outdated: dict[Result, str] = {}  # and why

        # The last line drawn: its embedding, its two axes, and its (2, 2) start and end.
        self.line: tuple[str, tuple[int, int], Floats] | None = None
        # The walk on show: its embedding, its (frames, axes) points, and the frame being played.
        self.walk_path: tuple[str, Floats, int] | None = None

        self.row: int | None = None  # the model that the keyboard is on
        self.selected = np.zeros(len(pool), bool)
        self.isolated = np.ones(len(pool), bool)
        self.matching = np.ones(len(pool), bool)  # passes the search and the filters
        self.flags = np.zeros(len(pool), np.int8)
        self.notes = np.full(len(pool), "", object)
        self.unexported = np.zeros(len(pool), bool)  # its flag or note changed since an export

    @property
    def visible(self) -> Bools:
        return self.isolated & self.matching

    @cached_property
    def distinct_count(self) -> int:
        copies = self.pool.columns.get("duplicate_of")
        return len(self.pool) - (int(np.count_nonzero(copies.values)) if copies else 0)

    @cached_property
    def folded_names(self) -> list[str]:
        return [name.casefold() for name in self.pool.models]

    @cached_property
    def shared_words(self) -> frozenset[str]:
        return shared_words(self.pool.models)

    @property
    def unexported_marks(self) -> Bools:
        """Which models have a flag or a note that is in no file."""
        marked: Bools = (self.flags != 0) | (self.notes != "")
        return self.unexported & marked

    def adopt(self, pool: Pool) -> None:
        """Take a newer pool. Marks follow their models by name if the rows have changed."""
        old, self.pool = self.pool, pool
        if pool.models is not old.models and not np.array_equal(pool.models, old.models):
            self._move_rows(find_rows(old.models, pool.models))
            self.outdated.update(dict.fromkeys(self.finished, "the models have changed"))
        elif pool.selection != old.selection:
            self.outdated.update(dict.fromkeys(self.finished, "other residues are selected"))

    def _move_rows(self, former: Ints) -> None:
        def moved(values: NDArray[Any], new: object) -> NDArray[Any]:
            return np.append(values, np.array([new], values.dtype))[former]

        for cached in ("distinct_count", "folded_names", "shared_words"):
            vars(self).pop(cached, None)
        if self.row is not None:
            self.row = next(iter(np.flatnonzero(former == self.row).tolist()), None)
        self.selected = moved(self.selected, False)
        self.isolated = moved(self.isolated, True)
        self.matching = moved(self.matching, True)
        self.flags = moved(self.flags, Flag.NONE)
        self.notes = moved(self.notes, "")
        self.unexported = moved(self.unexported, False)

    def command(self, name: str) -> list[str]:
        """The start of a command that reads this pool and ranks it as it is ranked now."""
        return [name, *self.arguments(), "--method", self.method]

    def arguments(self, columns: bool = True) -> list[str]:
        """What makes a command read this pool, with or without its tables and native."""
        words = [str(path) for path in self.paths]
        if columns:
            words += [word for table in self.tables for word in ("--scores", str(table))]
            words += ["--native", str(self.native_file)] if self.native_file else []
        if self.pool.selection:
            words += ["--residues", self.pool.selection]
        return words
