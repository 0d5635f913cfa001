import os
import threading

import pytest

from decoygui.jobs.job import Cancelled, Job, Progress
from decoygui.jobs.meanwhile import meanwhile
from decoygui.jobs.worker import Worker
from decoygui.problems import Problem
from tests.jobs import tasks


@pytest.fixture(scope="module")
def worker():
    with Worker() as worker:
        yield worker


def test_the_step_runs_during_the_block_and_is_heard_after_it(worker):
    events, ended = [], threading.Event()

    def step(job):
        process = job.offload(tasks.count, 1)
        ended.set()
        return process

    with meanwhile(step, Job(events.append, worker)) as result:
        assert ended.wait(120) and not events
        assert result() != os.getpid()
    assert events == [Progress("Counting", 0, 1), Progress("Counting", 1, 1)]


def test_the_steps_problem_is_raised_by_waiting(worker):
    job = Job(worker=worker)
    with meanwhile(lambda its: its.offload(tasks.refuse), job) as result, pytest.raises(Problem):
        result()


def test_cancelling_the_job_ends_the_step(worker):
    job = Job(lambda event: job.cancelled.set(), worker)
    with pytest.raises(Cancelled), meanwhile(lambda its: its.offload(tasks.deaf), job) as result:
        result()


def test_a_failure_in_the_block_ends_the_step_and_leaves_the_job_alive(worker):
    job = Job(worker=worker)
    with pytest.raises(KeyError), meanwhile(lambda its: its.offload(tasks.until_told), job):
        raise KeyError
    assert job.offload(tasks.count, 1) != os.getpid()
