"""The workflows on a real Dask cluster, against the same calls here."""

import io
import os
import shutil
import socket
import threading
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import Client
from pandas.testing import assert_frame_equal

from decoygui.cli.main import main
from decoygui.embedding.grid import Grid, SearchSettings
from decoygui.embedding.search import Row
from decoygui.io.models import SourceChanged
from decoygui.jobs import cluster
from decoygui.jobs.job import Cancelled, Job, Notice
from decoygui.jobs.settings import TaskSettings
from decoygui.jobs.tasks import NoCluster, map_tasks
from decoygui.scoring.classifiers.dl_pro import DLPro
from decoygui.scoring.fitted import save_scorer
from decoygui.workflows.evaluate import evaluate
from decoygui.workflows.load import load
from decoygui.workflows.rank import rank
from decoygui.workflows.rank_many import rank_all
from decoygui.workflows.search import search, search_table
from tests import ubiquitin
from tests.hinges import two_hinge_pool
from tests.jobs import many
from tests.labelled import labelled_pools, write_target


def job_on(dask, listener=None):
    return Job(listener, tasks=TaskSettings(dask.address))


def test_results_and_notices_come_back(dask):
    events = []
    job = job_on(dask, events.append)
    assert map_tasks(many.scaled, range(9), 2, job=job, seconds=0) == list(range(0, 18, 2))
    assert sorted(each.text for each in events if type(each) is Notice) == list("012345678")


def test_evaluation_is_the_same_here_and_on_the_cluster(dask):
    pools = labelled_pools(6)
    here, there = (evaluate(pools, ["ec:energy"], job=job).table() for job in (None, job_on(dask)))
    assert_frame_equal(there, here)


class OnlyHere:
    """Originals that cannot leave this process, as if no worker could see their files."""

    def __init__(self, originals):
        self.atoms = originals.atoms

    def __reduce__(self):
        raise TypeError("They must stay here.")


def test_workers_need_no_file_of_the_clients(dask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pools = [load(shutil.copy(ubiquitin.PATH, name)) for name in ("kept.pdb", "gone.pdb")]
    pools = [replace(pool, originals=OnlyHere(pool.originals)) for pool in pools]
    Path("gone.pdb").unlink()
    kept, gone = rank_all(pools, "dfire", job_on(dask))
    assert kept["score"] == rank(pools[0], "dfire")["score"]
    assert kept.originals is pools[0].originals and kept.ca is pools[0].ca
    assert isinstance(gone, SourceChanged)


def test_the_rank_command_gives_one_table_wherever_it_runs(dask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pools = labelled_pools(3)
    folders = [write_target(Path(pool.name), pool, table=None).name for pool in pools]
    save_scorer(DLPro(layers=(4,), iterations=3).fit(pools), "own.scorer")
    tables = []
    for where in [], ["--processes", "2"], ["--scheduler", dask.address]:
        words = ["rank", *folders, "--method", "own.scorer", *where]
        tables.append(pd.read_csv(io.StringIO(CliRunner().invoke(main, words).stdout)))
    assert len(tables[0]) == 3 * 12
    for other in tables[1:]:
        assert_frame_equal(other, tables[0], rtol=1e-4)  # fewer threads round sums differently


def test_cancel_reaches_a_running_task(dask, tmp_path):
    job, marker = job_on(dask), tmp_path / "running"
    with many.cancelling(job, marker.exists), pytest.raises(Cancelled):
        map_tasks(many.until_cancelled, [marker], job=job, seconds=0)
    many.wait_for(lambda: not marker.exists())


def test_a_worker_with_another_version_is_refused(dask, monkeypatch):
    monkeypatch.setattr(cluster, "version", lambda _: "0.0")
    with pytest.raises(NoCluster, match="same version"):
        map_tasks(many.whereabouts, [0], job=job_on(dask), seconds=0)


def test_a_search_loses_nothing_with_a_killed_worker(dask):
    """It comes last of those that share the cluster."""
    grid = Grid({"recipe": ["paper"], "epochs": [10], "learning_rate": [1e-2, 3e-3, 1e-3, 1e-5]})
    pool, settings, victim = two_hinge_pool(), SearchSettings(repeats=2), dask.workers[0]
    with Client(dask.address, set_as_default=False) as client:
        client.wait_for_workers(2)
        (address,) = (each for each, pid in client.run(os.getpid).items() if pid == victim.pid)

        def kill_at_work(event):
            if isinstance(event, Row) and victim.poll() is None and client.processing()[address]:
                victim.kill()
                victim.wait()

        rows = search(pool, grid, settings, job=job_on(dask, kill_at_work))
    assert victim.poll() is not None
    assert [row.status for row in rows] == ["done", "done", "dropped", "dropped"]
    assert_frame_equal(search_table(rows), search_table(search(pool, grid, settings)))


def test_it_waits_for_workers_and_ends_when_the_scheduler_does(idle_dask):
    def kill_scheduler(event):
        if isinstance(event, cluster.WaitingForWorkers):
            threading.Timer(0.3, idle_dask.scheduler.kill).start()

    with pytest.raises(NoCluster):
        search(two_hinge_pool(), job=job_on(idle_dask, kill_scheduler))


def test_an_address_where_nothing_listens_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(NoCluster, match=address):
            map_tasks(many.whereabouts, [0], job=Job(tasks=TaskSettings(address)), seconds=0)
