import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from decoygui.jobs.job import Cancelled, Job, Progress
from decoygui.jobs.worker import Worker, WorkerDied
from decoygui.problems import Problem
from tests.jobs import tasks


@pytest.fixture(scope="module")
def worker():
    with Worker() as worker:
        yield worker


def job_that_sets(flag, worker):
    job = Job(lambda event: getattr(job, flag).set(), worker)
    return job


def test_work_runs_in_another_process_and_reports_progress(worker):
    events = []
    assert Job(events.append, worker).offload(tasks.count, 2) != os.getpid()
    assert events == [Progress("Counting", done, 2) for done in range(3)]


def test_without_a_worker_the_work_runs_here():
    assert Job().offload(tasks.count, 1) == os.getpid()


def test_stopping_keeps_the_result(worker):
    assert job_that_sets("stopping", worker).offload(tasks.until_told) == "kept"


def test_cancel_keeps_the_process_when_the_work_listens(worker):
    before = Job(worker=worker).offload(tasks.count, 0)
    with pytest.raises(Cancelled):
        job_that_sets("cancelled", worker).offload(tasks.until_told)
    assert Job(worker=worker).offload(tasks.count, 0) == before


def test_cancel_kills_work_that_does_not_listen(worker):
    before = Job(worker=worker).offload(tasks.count, 0)
    with pytest.raises(Cancelled):
        job_that_sets("cancelled", worker).offload(tasks.deaf)
    assert not psutil.pid_exists(before)


def test_a_dead_worker_is_a_named_problem_and_the_next_job_runs(worker):
    with pytest.raises(WorkerDied):
        Job(worker=worker).offload(tasks.die)
    assert psutil.pid_exists(Job(worker=worker).offload(tasks.count, 0))


def test_a_problem_crosses_back_as_itself(worker):
    with pytest.raises(Problem, match=r"^no$"):
        Job(worker=worker).offload(tasks.refuse)


def test_the_worker_ends_when_its_parent_is_killed(pytestconfig):
    script = """
import os
from decoygui.jobs.job import Job
from decoygui.jobs.worker import Worker
from tests.jobs import tasks
Job(lambda event: print(event) or os._exit(0), Worker()).offload(tasks.deaf)
"""
    # The worker shares the pipe, so this returns only once the worker has ended too.
    command = [sys.executable, "-u", "-c", script]
    assert b"started" in subprocess.check_output(command, cwd=pytestconfig.rootpath, timeout=60)


def test_a_new_process_takes_over_only_after_many_different_networks():
    with Worker() as worker:
        processes = []
        for graph in [0] * 30 + list(range(20)):
            worker.make_room_for(graph)
            processes.append(Job(worker=worker).offload(tasks.count, 0))
    assert (len(set(processes[:40])), len(set(processes))) == (1, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux chooses a process to kill")
def test_the_worker_is_the_first_to_go_when_memory_runs_out(worker):
    process = Job(worker=worker).offload(tasks.count, 0)
    assert int(Path(f"/proc/{process}/oom_score_adj").read_text()) == 1000
