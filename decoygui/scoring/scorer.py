"""The face that every ranking method shares."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from decoygui.arrays import Floats
from decoygui.columns import Column
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.settings import Settings


@dataclass(frozen=True)
class Scores:
    score: Floats  # (decoys,) higher is better; NaN where the method cannot score a model
    columns: Sequence[Column] = ()  # the method's own values, under their own names and units
    near_native: Floats | None = None  # (decoys,) 1, 0 or NaN; None if there is no calibration


class Scorer(Settings, ABC):
    """The constructor only stores settings, `fit` learns, and what was learned ends in ``_``."""

    def fit(self, pools: Sequence[Pool], job: Job | None = None) -> Self:
        """Learn from pools that have label columns. Some methods have nothing to learn."""
        return self

    def predict(self, pool: Pool, job: Job | None = None) -> Scores:
        self.check()
        return self._predict(pool.without_labels(), job or Job())

    @abstractmethod
    def _predict(self, pool: Pool, job: Job) -> Scores:
        """Score a pool from which the native and the labels have been taken."""
