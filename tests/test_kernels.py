"""The first run after installing, on a small package of kernels that stands for ours."""

import importlib
import sys
import tempfile
import threading

import numba
import pytest

import decoygui
from decoygui import kernels
from decoygui.cli.terminal import terminal_job
from decoygui.jobs.compiling import Compiling, compiling_shown
from decoygui.jobs.job import Cancelled, Job
from decoygui.jobs.threads import spread
from tests.faults.machine import disk_with_room_for

INNER = "from decoygui.kernels import kernel\n@kernel\ndef inner(x): return x + {}\n"
OUTER = """
from decoygui.kernels import kernel
from decoygui.trial_inner import inner
@kernel
def outer(x): return 2 * inner(x)
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    (folder := tmp_path / "install").mkdir()
    (folder / "trial_inner.py").write_text(INNER.format(1))
    (folder / "trial_outer.py").write_text(OUTER)
    monkeypatch.setattr(decoygui, "__path__", [*decoygui.__path__, str(folder)])
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield folder
    forget()


def forget():
    kernels._callees_of.cache_clear()
    kernels._digest_of.cache_clear()
    for name in ("decoygui.trial_outer", "decoygui.trial_inner"):
        sys.modules.pop(name, None)


def started_afresh():
    forget()
    return importlib.import_module("decoygui.trial_outer").outer


def a_run():
    """The answer, and the events of compiling, from a thread that the job spreads to."""
    events, outer = [], started_afresh()
    with compiling_shown(job := Job(events.append)):
        (answer,) = spread(lambda _: outer(1), 1, 1, job)
    return answer, [event for event in events if isinstance(event, Compiling)]


def test_compiling_shows_progress_and_happens_once(install):
    steps = [Compiling(0, True), Compiling(0, True), Compiling(1, True), Compiling(2, False)]
    assert a_run() == (4, steps)
    assert a_run() == (4, [])


def test_the_terminal_tells_of_it(install, capsys):
    with terminal_job():
        started_afresh()(1)
    assert capsys.readouterr().err.count("Compiling") == 1


@pytest.mark.parametrize("home", ["home", "install/trial_inner.py/home"])
def test_a_read_only_install_compiles_once_with_or_without_a_home(
    install, tmp_path, monkeypatch, home
):
    (install / "__pycache__").touch()  # not even root can write inside a file
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / home))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert a_run()[1]
    assert a_run() == (4, [])


def test_a_full_disk_only_keeps_it_from_being_cached(install):
    with disk_with_room_for(10):
        assert a_run()[0] == 4
    assert a_run()[1]


def test_an_upgrade_of_one_file_reaches_the_kernels_that_call_into_it(install):
    a_run()
    (install / "trial_inner.py").write_text(INNER.format(10))
    assert a_run()[0] == 22


def test_cancel_acts_between_two_kernels_and_spoils_neither(install):
    outer, job = started_afresh(), Job(lambda _: job.cancelled.set())
    with pytest.raises(Cancelled), compiling_shown(job):
        outer(1)
    assert outer(1) == 4


def test_a_plain_script_is_told_once(install, caplog, monkeypatch):
    monkeypatch.setattr("decoygui.jobs.compiling._told", threading.Event())
    started_afresh()(1)
    assert caplog.text.count("Compiling") == 1
