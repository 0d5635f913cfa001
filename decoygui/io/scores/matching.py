"""Giving each model of several pools its row of a table, and reporting the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from decoygui.arrays import Ints
from decoygui.columns import Column
from decoygui.io.scores.names import AMBIGUOUS, UNKNOWN, ModelIndex
from decoygui.jobs.job import Job, Notice
from decoygui.pool import Pool
from decoygui.problems import Problem

_CONFLICTING = -3
_REASONS = {
    UNKNOWN: "name no model",
    AMBIGUOUS: "fit several models (give the names as they are shown, or add a pool column)",
    _CONFLICTING: "give one model different values",
}


class NoModelMatches(Problem):
    pass


@dataclass(frozen=True)
class UnmatchedRows(Notice):
    names: tuple[str, ...]


class OtherPoolName(Notice):
    pass


class Matcher:
    """Numbers the models of all the pools in one run."""

    def __init__(self, pools: Sequence[Pool], path: Path, job: Job) -> None:
        self.pools, self.path, self.job = pools, path, job
        self.starts = np.cumsum([0, *map(len, pools)])
        self.index = ModelIndex([name for pool in pools for name in pool.models])

    def rows_of_models(
        self,
        names: Sequence[str],
        content: Callable[[int], object],
        targets: Sequence[str] | None = None,
    ) -> Ints:
        """Each model's row, or -1. Rows that name one model must have equal `content`."""
        models, looseness = self._find(names, targets)
        closest = np.full(self.starts[-1], 99)
        np.minimum.at(closest, models[models >= 0], looseness[models >= 0])
        models[(models >= 0) & (looseness > closest[np.maximum(models, 0)])] = UNKNOWN

        named = np.flatnonzero(models >= 0)
        rows = np.full(self.starts[-1], -1)
        rows[models[named]] = named
        repeats = named[rows[models[named]] != named]
        disputed = [models[row] for row in repeats if content(row) != content(rows[models[row]])]
        rows[disputed] = -1
        models[np.isin(models, disputed)] = _CONFLICTING
        self._report(names, models)
        return rows

    def by_pool(self, columns: list[Column], rows: Ints) -> list[list[Column]]:
        """Cut columns over all the models into each pool's. A pool with no rows gets none."""
        spans = map(slice, self.starts[:-1], self.starts[1:])
        return [
            [column.sliced(span) for column in columns if (rows[span] >= 0).any()] for span in spans
        ]

    def nothing_matches(self) -> NoModelMatches:
        example = self.pools[0].models[0]
        return NoModelMatches(
            f"No row of {self.path} names a loaded model. It needs a column with names such as "
            f"{example!r}, below a header."
        )

    def _find(self, names: Sequence[str], targets: Sequence[str] | None) -> tuple[Ints, Ints]:
        places = {pool.name.casefold(): place for place, pool in enumerate(self.pools)}
        if targets is not None and not any(each.casefold() in places for each in set(targets)):
            text = f"{self.path.name} is about {targets[0]}, and no pool has that name."
            self.job.publish(OtherPoolName(f"{text} It is joined by model name alone."))
            targets = None
        indexes = [ModelIndex(pool.models.tolist()) for pool in self.pools] if targets else []
        found = np.full((len(names), 2), UNKNOWN)
        for row, name in enumerate(names):
            if row % 20_000 == 0:
                self.job.check()
            if not targets or not targets[row]:
                found[row] = self.index.find(name)
            elif (place := places.get(targets[row].casefold())) is not None:
                model, looseness = indexes[place].find(name)
                found[row] = model + self.starts[place] if model >= 0 else model, looseness
        return found[:, 0], found[:, 1]

    def _report(self, names: Sequence[str], models: Ints) -> None:
        left = {
            reason: [names[row] for row in np.flatnonzero(models == code).tolist() if names[row]]
            for code, reason in _REASONS.items()
        }
        causes = "; ".join(
            f"{len(each)} {reason}: {', '.join(each[:3])}{'...' if len(each) > 3 else ''}"
            for reason, each in left.items()
            if each
        )
        if (models == UNKNOWN).all():
            raise self.nothing_matches()
        if (models < 0).all():
            raise NoModelMatches(f"No row of {self.path} can be used; {causes}.")
        if causes:
            used = f"{(models >= 0).sum()} of {len(names)} rows of {self.path.name} were joined"
            unmatched = tuple(name for each in left.values() for name in each)
            self.job.publish(UnmatchedRows(f"{used}; {causes}.", unmatched))
