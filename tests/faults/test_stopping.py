"""Cancel, Ctrl-C, a time limit and kill -9."""

import gc
import itertools
import os
import signal
import threading
from pathlib import Path

import pytest

import decoygui
from decoygui.cli import interrupts
from decoygui.jobs.job import TRAINING, Cancelled, Job, Progress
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


@pytest.fixture
def ctrl_c_at(monkeypatch):
    """Press Ctrl-C as these epochs are heard of."""
    publish = Job.publish

    def press_at(*epochs):
        def pressing(job, event):
            publish(job, event)
            is_heard = job.cancelled is interrupts.interrupted and isinstance(event, Progress)
            for _ in range(epochs.count(event.done) if is_heard and event.stage == TRAINING else 0):
                signal.raise_signal(signal.SIGINT)

        monkeypatch.setattr(Job, "publish", pressing)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield press_at
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_keeps_the_model_so_far_and_replaces_no_file(ctrl_c_at):
    earlier = [Path("a.model"), Path("a.stopped-1.model")]
    for each in earlier:
        each.write_text("earlier")
    ctrl_c_at(2)
    result = run("train decoys --epochs 1000 -o a.model")
    assert (result.exit_code, "Wrote a.stopped-2.model" in result.stderr) == (1, True)
    assert [each.read_text() for each in earlier] == ["earlier", "earlier"]
    assert len(decoygui.open_model("a.stopped-2.model").history_) == 2


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("rank decoys -o a.csv -o a/", ["a.stopped-1", "a.stopped-1.csv"]),
        ("embed decoys --map autoencoder -o a.npy", ["a.stopped-1.npy"]),
        ("walk decoys --map autoencoder -o a.pdb", ["a.stopped-1.pdb"]),
    ],
)
def test_ctrl_c_in_another_command_s_training_keeps_its_results(ctrl_c_at, line, written):
    ctrl_c_at(2)
    assert run(line).exit_code == 1
    assert sorted(map(str, Path().glob("a*"))) == written


@pytest.mark.parametrize("epochs", [[0], [2, 2]])
def test_ctrl_c_before_the_first_epoch_or_twice_writes_nothing(ctrl_c_at, epochs):
    ctrl_c_at(*epochs)
    assert run("train decoys --epochs 1000 -o a.model").exit_code == 1
    assert not list(Path().glob("a*"))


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
