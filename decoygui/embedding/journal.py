"""The finished trials of a search, kept in a file so that it can be taken up again."""

import hashlib
import os
from dataclasses import astuple
from pathlib import Path

import numpy as np

from decoygui.embedding.trials import Outcome, Trial
from decoygui.io.saved import Saved, read_saved, write_saved
from decoygui.pool import Pool
from decoygui.problems import Problem


class OtherSearch(Problem):
    pass


class Journal:
    """With no path it only remembers."""

    def __init__(self, pool: Pool, path: str | os.PathLike[str] | None) -> None:
        self._path = path
        self._pool = hashlib.sha256(np.ascontiguousarray(pool.ca).data).hexdigest()
        self._outcomes: dict[str, Outcome] = {}
        if path is not None and Path(path).exists():
            facts = read_saved(path, "search").facts
            if facts["pool"] != self._pool:
                raise OtherSearch(
                    f"{path} holds a search on other models than those of {pool.name}. "
                    "Delete it, or name another file."
                )
            self._outcomes = {key: Outcome(*each) for key, each in facts["outcomes"].items()}
        self._write()  # a file that cannot be written should fail before the first training

    def __len__(self) -> int:
        return len(self._outcomes)

    def get(self, trial: Trial) -> Outcome | None:
        return self._outcomes.get(trial.key)

    def add(self, trial: Trial, outcome: Outcome) -> None:
        self._outcomes[trial.key] = outcome
        self._write()

    def _write(self) -> None:
        if self._path is not None:
            outcomes = {key: astuple(outcome) for key, outcome in self._outcomes.items()}
            write_saved(Saved("search", {"pool": self._pool, "outcomes": outcomes}, {}), self._path)
