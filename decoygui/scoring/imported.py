"""Ranking by a column that came with the models."""

from dataclasses import dataclass

import numpy as np

from decoygui.columns import Better, Role
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.scoring.scorer import Scorer, Scores
from decoygui.settings import setting


class NotAScore(Problem):
    pass


class UnknownDirection(Problem):
    pass


@dataclass
class ByColumn(Scorer):
    column: str = setting("", "The column to rank by.")
    better: str | None = setting(
        None, "Overrides the column's own direction.", kind=str, choices=("higher", "lower")
    )

    def predict(self, pool: Pool, job: Job | None = None) -> Scores:
        if pool.column(self.name_in(pool)).role == Role.LABEL:
            raise NotAScore(
                f"{self.column} was computed from the native, so it cannot be a score. "
                "Rank by another column, or sort the table by this one."
            )
        return super().predict(pool, job)

    def _predict(self, pool: Pool, job: Job) -> Scores:
        column = pool.column(self.name_in(pool))
        if not column.is_numeric:
            raise NotAScore(f"{self.column} does not hold numbers. Rank by another column.")
        better = self.better or column.better
        if better == Better.NEITHER:
            raise UnknownDirection(
                f"It is not known which way {self.column} is better. "
                f"Use column:{self.column}:higher or column:{self.column}:lower."
            )
        values = column.values.astype(np.result_type(column.values, np.float32))
        return Scores(values if better == Better.HIGHER else -values)

    def name_in(self, pool: Pool) -> str:
        """`dope` finds `modeller_dope`, in any letter case, if no other column ends that way."""
        ending = f"_{self.column}".casefold()
        fits = [
            name
            for name, column in pool.columns.items()
            if f"_{name}".casefold().endswith(ending) and column.role != Role.LABEL
        ]
        return fits[0] if self.column not in pool.columns and len(fits) == 1 else self.column

    def is_in(self, pool: Pool) -> bool:
        return self.name_in(pool) in pool.columns
