import pickle

import numpy as np
import pytest

from decoygui.embedding.grid import PAPER_GRID, Grid, SearchSettings
from decoygui.embedding.journal import OtherSearch
from decoygui.embedding.search import Row
from decoygui.embedding.settings import ACTIVATIONS
from decoygui.embedding.trials import Outcome
from decoygui.jobs.job import Cancelled, Job, Progress
from decoygui.jobs.worker import Worker, WorkerDied
from decoygui.workflows.search import search, search_table
from decoygui.workflows.train import train
from tests.hinges import two_hinge_pool

POOL = two_hinge_pool()
PAIRS = Grid({"encoder": ACTIVATIONS, "decoder": ACTIVATIONS})


class Scripted(Worker):
    """Answers trials from a formula by which PReLU validates best and tests worst."""

    def __init__(self, before=lambda job, trial, count: None):
        super().__init__()
        self.trials, self.recycled, self.before = [], 0, before

    def run(self, job, function, trial, prepared):
        self.before(job, trial, len(self.trials))
        self.trials.append(pickle.loads(pickle.dumps(trial)))
        merit = 4 * ACTIVATIONS.index(trial.settings.encoder) + ACTIVATIONS.index(
            trial.settings.decoder
        )
        return Outcome(20 - merit, merit + trial.repeat, 9.0)

    def close(self):
        super().close()
        self.recycled += 1


def test_any_row_can_be_trained_again_and_a_failed_one_stops_no_other():
    grid = Grid({"recipe": ["paper"], "epochs": [3], "learning_rate": [10, 0.001]})
    done, failed = search(POOL, grid, SearchSettings(repeats=2, seed=4))
    assert (done.status, failed.status) == ("done", "failed")
    assert "diverged" in failed.note
    assert done.test_mses[0] != done.test_mses[1]
    again = train(POOL, done.settings)
    assert again.test_mse == pytest.approx(done.test_mses[0], rel=1e-5)
    assert again.pca_test_mse == pytest.approx(done.pca_test_mse, rel=1e-5)


def test_pruning_goes_by_validation_error_and_saves_most_of_the_work():
    worker = Scripted()
    rows = search(POOL, PAIRS, job=Job(worker=worker))
    assert (rows[0].settings.encoder, rows[0].settings.decoder) == ("prelu", "prelu")
    assert (rows[0].mean, rows[0].variance) == (16, 1)
    assert {row.status for row in rows} == {"done", "dropped"}
    assert sum(trial.share for trial in worker.trials) < 16 * 3 / 3


def test_without_pruning_every_model_is_trained_three_times():
    rows = search(POOL, PAIRS, SearchSettings(prune=False), job=Job(worker=Scripted()))
    assert list(search_table(rows)["repeats"]) == [3] * 16


def test_the_papers_grid_keeps_a_winner_of_each_kind_and_recycles_its_worker():
    worker, events = Scripted(), []
    rows = search(POOL, PAPER_GRID, job=Job(events.append, worker))
    kinds = {(row.settings.latent, row.settings.architecture) for row in rows if row.test_mses}
    assert len(kinds) == 8
    assert worker.recycled >= 1
    latest = {event.number: event for event in events if isinstance(event, Row)}
    assert all(latest[row.number] is row for row in rows)
    assert [event for event in events if isinstance(event, Progress)][-1].done == 128


def test_a_search_outlives_its_worker():
    def die(job, trial, count):
        if trial.settings.encoder == "prelu":
            raise WorkerDied("Out of memory.")

    rows = search(POOL, PAIRS, job=Job(worker=Scripted(die)))
    assert (rows[0].status, rows[0].settings.encoder) == ("done", "leaky-relu")
    assert sum(row.status == "failed" for row in rows) == 4


@pytest.mark.parametrize("flag", ["cancelled", "stopping"])
def test_an_interrupted_search_resumes_with_the_same_result(tmp_path, flag):
    def interrupt(job, trial, count):
        if count == 20:
            getattr(job, flag).set()
            job.check()

    whole, rest, path = Scripted(), Scripted(), tmp_path / "journal"
    expected = search_table(search(POOL, PAIRS, job=Job(worker=whole)))
    if flag == "cancelled":
        with pytest.raises(Cancelled):
            search(POOL, PAIRS, journal=path, job=Job(worker=Scripted(interrupt)))
    else:
        rows = search(POOL, PAIRS, journal=path, job=Job(worker=Scripted(interrupt)))
        assert {row.status for row in rows} == {"dropped", "stopped"}
    assert search_table(search(POOL, PAIRS, journal=path, job=Job(worker=rest))).equals(expected)
    assert rest.trials == whole.trials[20:]


def test_the_journal_of_another_pool_is_refused(tmp_path):
    search(POOL, PAIRS, journal=tmp_path / "journal", job=Job(worker=Scripted()))
    with pytest.raises(OtherSearch):
        search(POOL.take(np.arange(60)), PAIRS, journal=tmp_path / "journal")
