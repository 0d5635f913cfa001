"""Cancel, Ctrl-C, a time limit and kill -9."""

import gc
import itertools
import os
import signal
import threading
from pathlib import Path

import pytest

import decoygui
from decoygui.jobs.job import Cancelled, Job, Progress
from decoygui.workflows import load
from tests.faults.machine import last_words, litter, posix_only, run, started
from tests.labelled import labelled_pools

QUICK = decoygui.TrainSettings(epochs=1)


def main_job(job):
    pool = decoygui.load("decoys.tar.gz", "native.pdb", residues="2-19", job=job)
    pool = decoygui.cluster(decoygui.rank(pool, job=job), job=job)
    decoygui.export(pool, ["best/", "a.csv", "a.decoyproj"], job=job)


def mapping(job):
    made = decoygui.make_map(decoygui.load("decoys"), decoygui.MapSettings(map="isomap"), job=job)
    decoygui.walk(made, job=job)


WORKFLOWS = {
    "main job": main_job,
    "mapping": mapping,
    "training": lambda job: decoygui.train(decoygui.load("decoys"), QUICK, job),
    "fitting": lambda job: decoygui.fit(labelled_pools(3), "svm", job=job),
    "evaluating": lambda job: decoygui.evaluate(labelled_pools(3), ["ec:energy"], job=job),
    "generating": lambda job: decoygui.generate("decoys/model_00.pdb", 3, "more", job=job),
}


@pytest.mark.parametrize("name", WORKFLOWS)
def test_cancel_at_any_stage_starts_no_other_and_leaves_nothing_behind(name):
    threads = set(threading.enumerate())
    for last in itertools.count(1):
        stages = []

        def listen(event, stages=stages, last=last):
            if isinstance(event, Progress) and event.done == 0:
                stages.append(event.stage)
                if len(stages) == last:
                    job.cancelled.set()

        try:
            WORKFLOWS[name](job := Job(listen))
        except Cancelled:
            assert len(stages) == last
            for each in Path().glob("best/*"):
                each.unlink()
        else:
            break
    gc.collect()
    assert last > 2 and len(stages) <= last
    assert not litter()
    assert set(threading.enumerate()) <= threads


def test_ctrl_c_at_any_stage_says_so_and_keeps_the_earlier_file(monkeypatch):
    line = "rank decoys.tar.gz --method consensus -o a.decoyproj -o a.html"
    count = run(line).stderr.count("...\n")
    stage = Job.stage
    for last in range(1, count + 1):
        Path("a.html").write_text("earlier")
        numbers = itertools.count(1)

        def interrupted_stage(job, *arguments, numbers=numbers, last=last):
            if job._listener and next(numbers) == last:
                signal.raise_signal(signal.SIGINT)
            stage(job, *arguments)

        monkeypatch.setattr(Job, "stage", interrupted_stage)
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        result = run(line)
        signal.signal(signal.SIGINT, before)
        assert (result.exit_code, "Ctrl-C" in result.stderr) == (1, True)
        assert Path("a.html").read_text() == "earlier"
        assert len(decoygui.load("a.decoyproj")) == 24
    del result
    gc.collect()
    assert not litter()


@pytest.mark.parametrize("disguise", [None, ImportError])
def test_an_interrupt_that_a_library_swallows_or_disguises_still_stops(monkeypatch, disguise):
    load_all = load.load_all

    def careless(*arguments):
        try:
            signal.raise_signal(signal.SIGTERM)
        except KeyboardInterrupt:
            if disguise:
                raise disguise from None
        return load_all(*arguments)

    monkeypatch.setattr(load, "load_all", careless)
    result = run("cluster decoys")
    assert (result.exit_code, result.stdout, "SIGTERM" in result.stderr) == (1, "", True)


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_while_the_worker_starts_ends_both_quietly(name):
    if signal.getsignal(signal.Signals[name]) is signal.SIG_IGN and name == "SIGHUP":
        pytest.skip("running under nohup")
    with started("train decoys.tar.gz --epochs 100000 -o model", "Looking") as command:
        os.killpg(command.pid, signal.Signals[name])
        text, status = last_words(command)
    assert (status, "Stopped by" in text, "Traceback" in text) == (1, True, False)
    assert not litter() and not Path("model").exists()


@posix_only
def test_after_kill_9_no_worker_is_left_and_the_next_run_clears_the_scratch():
    with started("train decoys.tar.gz --epochs 100000", "Sorting") as command:
        assert command.children()
        held = decoygui.load("decoys.tar.gz")
        assert len(list(Path("tmp").glob("decoygui-*"))) == 2  # a live one is left alone
        command.kill()
        last_words(command)
    decoygui.load("decoys.tar.gz")
    gc.collect()
    assert len(list(Path("tmp").glob("decoygui-*"))) == 1
    assert held.atoms([0]).shape[:2] == (1, 20)
