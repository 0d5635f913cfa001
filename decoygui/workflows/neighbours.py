"""The models that are most like one of them, as a table."""

import pandas as pd

from decoygui.geometry.cluster_settings import RMSD
from decoygui.io.scores.names import ModelIndex
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.reports.rows import rows_of
from decoygui.workflows.cluster import neighbours


class NoSuchModel(Problem):
    pass


def neighbour_table(
    pool: Pool, model: str, space: str = RMSD, job: Job | None = None
) -> pd.DataFrame:
    """The other models, nearest first, with their `distance` from the one of this name."""
    row, _ = ModelIndex(pool.models.tolist()).find(model)
    if row < 0:
        raise NoSuchModel(
            f"No one model of {pool.name} is called {model!r}. Name it as in the ranking, like "
            f"{pool.models[0]}."
        )
    rows, distances = neighbours(pool, row, len(pool), space, job)
    table = rows_of(pool).iloc[rows].drop(columns="distance", errors="ignore")
    table.insert(2, "distance", distances)
    return table
