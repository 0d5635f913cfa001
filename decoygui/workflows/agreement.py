"""How well each score of one pool agrees with a label."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from decoygui.arrays import Floats
from decoygui.columns import Better, Column, Role
from decoygui.jobs.job import Job
from decoygui.pool import Pool


@dataclass(frozen=True)
class Agreement:
    """Signs are turned so that a positive correlation is a useful score, an energy included."""

    score: str
    models: int  # that have both values
    pearson: float
    spearman: float
    loss: float  # how much worse the score's top pick is than the best of those, by the label


def agreements(pool: Pool, label: str, job: Job | None = None) -> list[Agreement]:
    """The best correlated first. A column of unknown direction is read as higher is better."""
    job, truth = job or Job(), _higher_is_better(pool.column(label))
    found = []
    for column in pool.columns.values():
        job.check()
        if column.role not in (Role.SCORE, Role.UNKNOWN) or not column.is_numeric:
            continue
        values = _higher_is_better(column)
        rows = np.flatnonzero(np.isfinite(values) & np.isfinite(truth))
        pair = np.array([values[rows], truth[rows]])
        if column.name == label or len(rows) < 3 or not np.ptp(pair, axis=1).all():
            continue
        pearson, spearman = (np.corrcoef(each)[0, 1] for each in (pair, rankdata(pair, axis=1)))
        loss = pair[1].max() - pair[1, pair[0].argmax()]
        found.append(Agreement(column.name, len(rows), pearson, spearman, loss))
    return sorted(found, key=lambda each: -each.pearson)


def _higher_is_better(column: Column) -> Floats:
    values = column.values.astype(np.float64)
    return -values if column.better is Better.LOWER else values
