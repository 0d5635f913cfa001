import multiprocessing
import os
import subprocess
import sys
import threading
from collections import deque

import pytest

from decoygui.jobs import threads
from decoygui.jobs.job import Cancelled, Job, Notice, Progress
from decoygui.jobs.settings import TaskSettings
from decoygui.jobs.tasks import NoCluster, as_completed, map_tasks, process_count
from decoygui.problems import Problem
from tests.jobs import many

TWO = TaskSettings(processes=2)


@pytest.mark.parametrize("settings", [None, TWO])
def test_results_come_in_order_with_their_notices_and_one_stage(settings):
    events = []
    job = Job(events.append, tasks=settings)
    job.stage("Scaling", 5)
    assert map_tasks(many.scaled, range(5), 10, job=job, seconds=0) == [0, 10, 20, 30, 40]
    assert sorted(each.text for each in events if isinstance(each, Notice)) == list("01234")
    steps = [each for each in events if isinstance(each, Progress)]
    assert steps == [Progress("Scaling", done, 5) for done in range(6)]


@pytest.mark.parametrize("settings", [None, TWO])
def test_a_failed_task_stops_no_other_and_more_can_be_added(settings):
    waiting, found = deque([-1, 1]), {}
    for task, future in as_completed(many.scaled, waiting, 2, job=Job(tasks=settings), seconds=0):
        found[task] = future.exception() or future.result()
        if task == 1:
            waiting.append(5)
    assert isinstance(found.pop(-1), Problem)
    assert found == {1: 2, 5: 10}


def test_processes_are_started_only_for_work_that_repays_them(monkeypatch):
    monkeypatch.setattr(threads, "CORES", 4)
    counts = [process_count(TaskSettings(), 100, seconds) for seconds in (0, 30, 60, 1e6)]
    assert counts == [1, 1, 3, 4]
    assert process_count(TaskSettings(), 2, 1e6) == 2
    found = map_tasks(many.whereabouts, range(2), job=Job(tasks=TaskSettings()), seconds=1e6)
    assert len({pid for pid, _ in found} - {os.getpid()}) == 2
    assert [cores for _, cores in found] == [2, 2]


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from decoygui.jobs.job import Job\nfrom decoygui.jobs.tasks import map_tasks\n"
        "print(map_tasks(lambda task, job: -task, range(3), job=Job(), seconds=1e6))"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "[0, -1, -2]\n"


def test_the_task_of_a_process_that_died_is_run_again(tmp_path):
    markers = [tmp_path / "first", tmp_path / "second"]
    assert map_tasks(many.die_once, markers, job=Job(tasks=TWO), seconds=0) == ["survived"] * 2


def test_cancel_ends_the_processes_and_their_threads(tmp_path):
    job, markers = Job(tasks=TWO), [tmp_path / "first", tmp_path / "second"]
    before, children = set(threading.enumerate()), multiprocessing.active_children()
    with many.cancelling(job, markers[0].exists), pytest.raises(Cancelled):
        map_tasks(many.until_cancelled, markers, job=job, seconds=0)
    assert set(threading.enumerate()) <= before
    assert not [each for each in multiprocessing.active_children() if each not in children]


def test_without_dask_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "decoygui.jobs.cluster", None)
    with pytest.raises(NoCluster, match="pip install distributed"):
        map_tasks(many.whereabouts, [0], job=Job(tasks=TaskSettings("127.0.0.1:0")), seconds=0)
