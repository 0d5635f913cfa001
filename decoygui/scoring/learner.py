"""Scorers that learn from labelled pools, and can then be saved."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.scoring.scorer import Scorer, Scores


class CannotLearn(Problem):
    pass


class TooFewTargets(CannotLearn):
    pass


class OnlyOneClass(CannotLearn):
    pass


class NotFitted(Problem):
    pass


@dataclass(frozen=True)
class FitStep:
    """Published after each iteration of each stage of training."""

    stage: str
    iteration: int
    loss: float


class Learner(Scorer):
    """Its settings are saved, and each attribute ending in ``_``: an array or a JSON value."""

    label: ClassVar[str] = "gdt_ts"  # the column it learns from; NaN marks an unlabelled model
    pretrains: ClassVar[bool] = False  # whether pools without the label are of use to it
    trained_on_: list[str]  # the sequence of every pool it has seen, labelled or not

    def fit(self, pools: Sequence[Pool], job: Job | None = None) -> Self:
        self.check()
        if not self.pretrains:
            pools = [pool for pool in pools if self.label in pool.columns]
        self._fit(pools, job or Job())
        self.trained_on_ = sorted({pool.residues.sequence for pool in pools})
        return self

    def untrained(self) -> Self:
        """A fresh scorer with the same settings."""
        return type(self)().set_params(**self.get_params())

    @property
    def is_fitted(self) -> bool:
        return hasattr(self, "trained_on_")

    def check_fitted(self) -> None:
        if not self.is_fitted:
            raise NotFitted(
                f"{type(self).__name__} has not been trained. Train and save it with "
                "`decoygui fit`, and give the saved file as the method."
            )

    def predict(self, pool: Pool, job: Job | None = None) -> Scores:
        self.check_fitted()
        return super().predict(pool, job)

    @abstractmethod
    def _fit(self, pools: Sequence[Pool], job: Job) -> None:
        """Learn, or raise `CannotLearn`. Every pool has the label, unless it `pretrains`."""
