"""Trying many models, and spending the most on those that promise most.

Pruning is successive halving (Jamieson and Talwalkar, 2016). It reads only validation errors.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import ceil, nan
from statistics import fmean, variance
from typing import Any

from decoygui.embedding.grid import SearchSettings
from decoygui.embedding.journal import Journal
from decoygui.embedding.layout import layout_of
from decoygui.embedding.preparation import Prepared
from decoygui.embedding.quiet import recycle_worker
from decoygui.embedding.settings import TrainSettings
from decoygui.embedding.trials import Outcome, Trial, run_trial
from decoygui.jobs.job import Cancelled, Job

RUNGS = ((0.1, 0.3), (0.3, 0.4))  # the share of the epochs, and the share of rivals that go on
_FEWEST_KEPT = 2
_GRAPHS_PER_WORKER = 16  # TensorFlow never frees what it has compiled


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


class Search:
    def __init__(
        self, prepared: Prepared, settings: SearchSettings, journal: Journal, job: Job
    ) -> None:
        self._prepared, self._settings, self._journal, self._job = prepared, settings, journal, job
        self._rows: dict[int, Row] = {}
        self._graphs: set[object] = set()

    def run(self, models: list[TrainSettings]) -> list[Row]:
        # More axes always win, and shallow networks lead early, so like is compared with like.
        rivals: dict[object, list[int]] = defaultdict(list)
        for number, model in enumerate(models, 1):
            self._rows[number] = Row(number, model)
            rivals[model.latent, model.architecture, model.recipe].append(number)
        self._job.stage("Searching", len(models))
        for numbers in rivals.values():
            for share, kept in RUNGS if self._settings.prune else ():
                numbers = self._best(numbers, share, max(_FEWEST_KEPT, ceil(kept * len(numbers))))
            for number in numbers:
                self._repeat(number)
        return list(self._rows.values())

    def _best(self, numbers: list[int], share: float, count: int) -> list[int]:
        if len(numbers) <= count:
            return numbers
        errors = {}
        for number in numbers:
            if outcome := self._outcome(number, Trial(self._rows[number].settings, share=share)):
                errors[number] = outcome.validation_mse
                note = f"Validation error {errors[number]:.4g} after {share:.0%} of its epochs."
                self._update(self._rows[number], pca_test_mse=outcome.pca_test_mse, note=note)
        if self._job.stopping.is_set():
            return list(errors)
        order = sorted(errors, key=errors.__getitem__)
        for number in order[count:]:
            self._update(self._rows[number], status="dropped")
        return order[:count]

    def _repeat(self, number: int) -> None:
        for repeat in range(self._settings.repeats):
            row = self._rows[number]
            if not (outcome := self._outcome(number, Trial(row.settings, repeat))):
                return
            self._update(
                row,
                status="done" if repeat + 1 == self._settings.repeats else "running",
                test_mses=(*row.test_mses, outcome.test_mse),
                validation_mses=(*row.validation_mses, outcome.validation_mse),
                pca_test_mse=outcome.pca_test_mse,
                note="",
            )

    def _outcome(self, number: int, trial: Trial) -> Outcome | None:
        """None if the model failed or the search was stopped, which ends its row."""
        outcome, stopping = self._journal.get(trial), self._job.stopping
        if outcome is None and not stopping.is_set():
            try:
                fresh = self._trained(trial)
            except Cancelled:
                raise
            except Exception as error:  # whatever one model does, the others go on
                cause = str(error).strip().rpartition("\n")[2] or type(error).__name__
                self._update(self._rows[number], status="failed", note=cause)
                return None
            if not stopping.is_set():  # half a training is no measure of a model
                self._journal.add(trial, outcome := fresh)
        if outcome is None:
            self._update(self._rows[number], status="stopped")
        return outcome

    def _trained(self, trial: Trial) -> Outcome:
        model = trial.settings
        model.check()
        layout = layout_of(model, len(self._prepared.frame.residues))
        graph = (layout.graph(), model.dropout, model.batch_size)
        if graph not in self._graphs and len(self._graphs) == _GRAPHS_PER_WORKER:
            recycle_worker(self._job)
            self._graphs.clear()
        self._graphs.add(graph)
        return self._job.offload(run_trial, trial, self._prepared)

    def _update(self, row: Row, **changes: Any) -> None:
        self._rows[row.number] = row = replace(row, **changes)
        self._job.publish(row)
        if row.status != "running":
            self._job.advance()
