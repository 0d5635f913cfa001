"""Energy-based classification (EC): a straight line from any one score to GDT_TS."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats
from decoygui.columns import Better, Column, Role
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.scoring.classifiers.examples import classed
from decoygui.scoring.classifiers.settings import ClassSettings
from decoygui.scoring.imported import ByColumn
from decoygui.scoring.learner import CannotLearn, Learner
from decoygui.scoring.methods import METHODS, scorer_for
from decoygui.scoring.scorer import Scores
from decoygui.settings import setting

_ALL_BUT_FLAT = 0.01


def with_column(pool: Pool, name: str, job: Job) -> Pool:
    """Work the column out, if the pool lacks it and it is named after a method."""
    if name in pool.columns or name not in METHODS:
        return pool
    scores = scorer_for(name).predict(pool, job)
    # The method's own column of that name comes last, so that an energy keeps its sign.
    return pool.with_columns(Column(name, scores.score, Role.SCORE, Better.HIGHER), *scores.columns)


@dataclass
class EnergyClassifier(ClassSettings, Learner):
    """The paper standardises the score, fits the line, and cuts midway between the scores that
    give `good` and `bad`. That is where the line gives their mean. The slope finds the direction.

    A total energy falls with a protein's size, so a line across proteins can slope against what
    holds within each. It is then laid all but flat, and the models of a pool keep their true order.
    """

    column: str = setting("", "The column or method whose values are classified.")

    def _values(self, pool: Pool, job: Job) -> Floats:
        pool = with_column(pool, self.column, job)
        values = ByColumn(self.column, "higher").predict(pool, job).score.astype(float)
        return np.where(np.isfinite(values), values, np.nan)

    def _fit(self, pools: Sequence[Pool], job: Job) -> None:
        pools = [with_column(pool, self.column, job) for pool in pools]
        having = list(filter(ByColumn(self.column).is_in, pools)) or pools
        values = {pool: self._values(pool, job) for pool in having}
        usable = [~np.isnan(values[pool]) for pool in having]
        if not any(each.any() for each in usable):
            raise CannotLearn(f"No training model has a value of {self.column}. Choose another.")
        groups = classed(having, self, usable)
        scores = np.concatenate([values[group.pool][group.rows] for group in groups])
        gdt_ts = np.concatenate([group.pool[self.label][group.rows] for group in groups])
        if np.ptp(scores) == 0:
            raise CannotLearn(f"{self.column} is the same for every model. Choose another column.")
        self.slope_ = float(np.cov(scores, gdt_ts)[0, 1] / scores.var(ddof=1))
        if self.slope_ * _agreement_within(values) < 0:
            self.slope_ *= -_ALL_BUT_FLAT
        self.intercept_ = float(gdt_ts.mean() - self.slope_ * scores.mean())

    def _predict(self, pool: Pool, job: Job) -> Scores:
        gdt_ts = self.intercept_ + self.slope_ * self._values(pool, job)
        flags = np.where(np.isnan(gdt_ts), np.nan, gdt_ts > (self.good + self.bad) / 2)
        origin = f"GDT_TS as a straight line predicts it from {self.column}."
        column = Column(f"ec_{self.column}", gdt_ts, Role.SCORE, Better.HIGHER, origin=origin)
        return Scores(gdt_ts, [column], flags)


def _agreement_within(values: Mapping[Pool, Floats]) -> float:
    """Positive if, in most pools, the models with higher values have a higher GDT_TS."""
    signs = []
    for pool, own in values.items():
        known = np.isfinite(own + pool["gdt_ts"])
        signs.append(
            np.sign(np.cov(own[known], pool["gdt_ts"][known])[0, 1]) if known.sum() > 1 else 0
        )
    return float(sum(signs))
