"""Cancel and Quit at every stage of every job."""

import os
import signal
import subprocess
import sys
import threading
from itertools import count

import psutil
import pytest

from decoygui.embedding.map_settings import MapSettings
from decoygui.geometry.cluster_settings import ClusterSettings
from decoygui.gui import analysis, exporting, inputs
from decoygui.gui.model import actions
from decoygui.gui.request import Status
from decoygui.jobs.job import Job
from decoygui.workflows.projects import recover
from tests.gui.using import NATIVE, answering, wait_until, write_models


def export_to(name):
    def export(window, entry, out):
        exporting.export(window.bench, exporting.every_row([entry]), f"{out}/{name}")

    return export


def add(window, entry, out):
    write_models(out.with_name("more"), [12, 13])
    inputs.add_files(window.bench, entry, [out.with_name("more")])


def save(window, entry, out):
    with answering(out / "work.decoyproj"):
        window.projects.save_as()


JOBS = {
    "open": lambda window, entry, _: inputs.open_paths(window.bench, entry.paths),
    "add": add,
    "native": lambda window, entry, _: inputs.set_native(window.bench, entry, NATIVE),
    "rank": lambda window, entry, _: analysis.rank(window.bench, entry, "auto"),
    "cluster": lambda w, entry, _: analysis.cluster(w.bench, entry, ClusterSettings(radius=2)),
    "map": lambda w, entry, _: actions.make_map(w.bench, entry, MapSettings(map="isomap")),
    "table": export_to("ranking.csv"),
    "models": export_to("models/"),
    "save": save,
}


@pytest.fixture
def hold(bench, monkeypatch):
    """After ``hold(n)``, the window's nth stage waits to be cancelled. It gives an event."""
    begin = Job.stage

    def hold(number):
        stages, reached = count(), threading.Event()

        def stage(job, *arguments):
            is_the_windows = any(job.cancelled is each.job.cancelled for each in bench.requests)
            if is_the_windows and next(stages) == number:
                reached.set()
                job.cancelled.wait()
            begin(job, *arguments)

        monkeypatch.setattr(Job, "stage", stage)
        return reached

    return hold


@pytest.mark.parametrize("name", JOBS)
def test_cancel_at_any_stage_changes_nothing(window, entry, out, hold, name):
    bench, pool = window.bench, entry.pool
    for number in count():
        reached = hold(number)
        JOBS[name](window, entry, out)
        (request,) = bench.requests
        bench.jobs.ended.connect(bench.jobs.cancel_all)  # what it leads to is another test's
        wait_until(lambda: reached.is_set() or not request.active)  # noqa: B023
        bench.cancel(request)
        bench.finish()
        if request.status is Status.DONE:
            break
        assert request.status is Status.CANCELLED
        assert (bench.state.pools, entry.pool) == ([entry], pool)
        assert not list(out.iterdir()) and not window.banner.isVisible()
    assert number > 0


@pytest.mark.parametrize("name", ["open", "add", "native", "rank", "cluster", "map"])
def test_quit_asks_about_the_marks_and_then_ends_the_job(window, entry, out, hold, name):
    reached = hold(0)
    JOBS[name](window, entry, out)
    (request,) = window.bench.requests
    wait_until(reached.is_set)
    with answering("Cancel"):
        assert not window.close()
    assert not request.job.cancelled.is_set()
    with answering("Save", out / "work.decoyproj"):
        assert window.close()
    window.bench.finish()
    assert request.status is Status.CANCELLED and (out / "work.decoyproj").is_file()


@pytest.mark.parametrize("queue", ["jobs", "lookups"])
def test_quit_waits_for_a_file_that_was_asked_for(ranked, out, queue):
    bench, path = ranked.bench, out / "encoder.keras"
    bench.jobs.submit("Training", lambda job: job.cancelled.wait(), print)
    exporting.write(bench, path, lambda _: path.touch(), queue=getattr(bench, queue))
    assert ranked.close()
    assert path.exists()


# The real program on the real display, which flags a model and then says when it trains.
PROGRAM = """
import numpy as np
from decoygui.cli.main import main
from decoygui.gui import analysis
from decoygui.gui.open_pool import Flag

def train(bench, entry, automatic, train=analysis.train):
    train(bench, entry, automatic)
    if {flags}:
        bench.state.flag({{entry: np.array([3])}}, Flag.FLAGGED)
    bench.jobs.changed.connect(lambda: bench.jobs.running and print(flush=True))

analysis.train = train
main()
"""


def end_while_training(folder, home, sent, flags=False):
    """Gives its exit status and its errors, once none of its processes is left."""
    (temporary := home.with_name("temporary")).mkdir()
    variables = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    variables |= {"HOME": str(home), "TMPDIR": str(temporary)}
    command = [sys.executable, "-c", PROGRAM.format(flags=flags), folder]
    pipe = subprocess.PIPE
    with psutil.Popen(command, env=variables, stdout=pipe, stderr=pipe, text=True) as program:
        assert program.stdout.readline(), program.stderr.read()
        wait_until(lambda: len(program.children()) >= 2)  # the worker, and Python's own tracker
        program.send_signal(sent)
        errors = program.communicate()[1]  # each of them holds these pipes open
    return program.returncode, errors


@pytest.mark.skipif(sys.platform != "linux", reason="needs signals, and Linux's folders")
class TestTheRealProgram:
    def test_ctrl_c_quits_even_with_a_home_that_cannot_be_written(self, folder, tmp_path):
        (home := tmp_path / "home").touch()  # permissions would not stop root
        status, errors = end_while_training(folder, home, signal.SIGINT)
        assert status == 0 and "Traceback" not in errors

    def test_a_shutdown_keeps_the_latest_flag_for_recovery(self, folder, tmp_path):
        status, errors = end_while_training(folder, tmp_path / "home", signal.SIGTERM, flags=True)
        assert status == 1 and "Traceback" not in errors
        (journal,) = tmp_path.glob("home/.local/state/decoygui/recovery/*/")
        assert recover(journal).pools[0]["flag"][3] == "flagged"

    def test_a_kill_leaves_no_process(self, folder, tmp_path):
        assert end_while_training(folder, tmp_path / "home", signal.SIGKILL)[0] == -signal.SIGKILL
