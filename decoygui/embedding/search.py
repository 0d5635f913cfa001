"""Trying many models, and spending the most on those that promise most.

Pruning is successive halving (Jamieson and Talwalkar, 2016). It reads only validation errors.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from math import ceil, nan
from statistics import fmean, variance
from typing import Any

from decoygui.embedding.grid import SearchSettings
from decoygui.embedding.journal import Journal
from decoygui.embedding.layout import layout_of
from decoygui.embedding.preparation import Prepared
from decoygui.embedding.settings import TrainSettings
from decoygui.embedding.trials import Trial, run_trial
from decoygui.jobs.job import Job
from decoygui.jobs.tasks import as_completed

RUNGS = ((0.1, 0.3), (0.3, 0.4))  # the share of the epochs, and the share of rivals that go on
_FEWEST_KEPT = 2
_SECONDS_A_VALUE = 5e-6  # roughly, for one training, for each coordinate of the pool


@dataclass(frozen=True)
class Row:
    """One model of a search. It is published again, under the same number, whenever it changes."""

    number: int  # from 1, in the grid's order
    settings: TrainSettings  # training with these gives the first repeat again
    status: str = "running"  # then done, dropped, failed or stopped
    test_mses: tuple[float, ...] = ()  # one for each repeat, in square angstroms per coordinate
    validation_mses: tuple[float, ...] = ()
    pca_test_mse: float = nan
    note: str = ""

    @property
    def mean(self) -> float:
        return fmean(self.test_mses) if self.test_mses else nan

    @property
    def variance(self) -> float:
        return variance(self.test_mses) if len(self.test_mses) > 1 else nan

    @property
    def validation_mean(self) -> float:
        """What to choose by: choosing by the test error would flatter the winner."""
        return fmean(self.validation_mses) if self.validation_mses else nan


Contest = Iterator[list[tuple[int, Trial]]]  # rounds of trials, each with its model's number


class Search:
    """A contest's next round follows its last at once, and later contests fill the idle workers.

    No decision depends on the order in which trials finish.
    """

    def __init__(
        self, prepared: Prepared, settings: SearchSettings, journal: Journal, job: Job
    ) -> None:
        self._prepared, self._settings, self._journal, self._job = prepared, settings, journal, job
        self._rows: dict[int, Row] = {}
        self._waiting: deque[Trial] = deque()
        self._owners: dict[int, tuple[int, Contest]] = {}  # of unfinished trials, by their ids
        self._failures: dict[str, str] = {}  # causes, by the trials' keys

    def run(self, models: list[TrainSettings]) -> list[Row]:
        # More axes always win, and shallow networks lead early, so like is compared with like.
        rivals: dict[object, list[int]] = defaultdict(list)
        for number, model in enumerate(models, 1):
            self._rows[number] = Row(number, model)
            rivals[model.latent, model.architecture, model.recipe].append(number)
        self._job.stage("Searching", len(models))
        for numbers in rivals.values():
            self._waiting.extend(self._next_round(self._contest(numbers)))
        self._train()
        for row in list(self._rows.values()):
            if row.status == "running":
                self._update(row, status="stopped")
        return list(self._rows.values())

    def _contest(self, numbers: list[int]) -> Contest:
        for share, kept in RUNGS if self._settings.prune else ():
            if len(numbers) <= (count := max(_FEWEST_KEPT, ceil(kept * len(numbers)))):
                continue
            trials = [(each, Trial(self._rows[each].settings, share=share)) for each in numbers]
            yield trials
            outcomes = {number: self._journal.get(trial) for number, trial in trials}
            errors = {number: each.validation_mse for number, each in outcomes.items() if each}
            order = sorted(errors, key=errors.__getitem__)
            for number in order[count:]:
                self._update(self._rows[number], status="dropped")
            numbers = order[:count]
        repeats = range(self._settings.repeats)
        yield [(n, Trial(self._rows[n].settings, repeat)) for n in numbers for repeat in repeats]

    def _next_round(self, contest: Contest) -> list[Trial]:
        """What is left to train of the first round that the journal does not hold whole."""
        for trials in contest:
            fresh = []
            for number, trial in trials:
                if self._journal.get(trial):
                    self._show(number, trial)
                else:
                    self._owners[id(trial)] = number, contest
                    fresh.append(trial)
            if fresh:
                return fresh
        return []

    def _train(self) -> None:
        prepared, waiting = self._prepared, self._waiting
        seconds = len(waiting) * (1 + _SECONDS_A_VALUE * prepared.deviations.values.size)
        trainings = as_completed(
            run_trial, waiting, prepared, job=self._job, seconds=seconds, graph=self._graph
        )
        with closing(trainings):
            for trial, future in trainings:
                if error := future.exception():  # whatever one model does, the others go on
                    cause = str(error).strip().rpartition("\n")[2] or type(error).__name__
                    self._failures[trial.key] = cause
                else:
                    self._journal.add(trial, future.result())
                number, contest = self._owners.pop(id(trial))
                self._show(number, trial)
                if all(other is not contest for _, other in self._owners.values()):
                    waiting.extendleft(reversed(self._next_round(contest)))

    def _graph(self, trial: Trial) -> Hashable:
        model = trial.settings
        model.check()
        layout = layout_of(model, len(self._prepared.frame.residues))
        return layout.graph(), model.dropout, model.batch_size

    def _show(self, number: int, trial: Trial) -> None:
        """Bring a row up to date with a finished trial. Repeats are entered in their order."""
        while (row := self._rows[number]).status == "running":
            if trial.share == 1:
                trial = Trial(row.settings, len(row.test_mses))
            if (outcome := self._journal.get(trial)) is None:
                if trial.key in self._failures:
                    self._update(row, status="failed", note=self._failures[trial.key])
                return
            if trial.share < 1:
                error = outcome.validation_mse
                note = f"Validation error {error:.4g} after {trial.share:.0%} of its epochs."
                self._update(row, pca_test_mse=outcome.pca_test_mse, note=note)
                return
            self._update(
                row,
                status="done" if trial.repeat + 1 == self._settings.repeats else "running",
                test_mses=(*row.test_mses, outcome.test_mse),
                validation_mses=(*row.validation_mses, outcome.validation_mse),
                pca_test_mse=outcome.pca_test_mse,
                note="",
            )

    def _update(self, row: Row, **changes: Any) -> None:
        self._rows[row.number] = row = replace(row, **changes)
        self._job.publish(row)
        if row.status != "running":
            self._job.advance()
