"""A worker that dies or runs out of memory, and many trainings in a row."""

import gc
import io
import os
import signal
from pathlib import Path

import pandas as pd
import psutil
import pytest

import decoygui
from decoygui.embedding import autoencoder
from decoygui.jobs.worker import Worker, answer
from tests.faults.machine import last_words, litter, posix_only, run, started


def be_killed(lesson, job):
    os.kill(os.getpid(), signal.SIGKILL)


def ask_for_too_much(lesson, job):
    bytearray(2**60)


@posix_only
@pytest.mark.parametrize("training", ["be_killed", "ask_for_too_much"])
def test_the_ranking_survives_its_training(monkeypatch, training):
    from tests.faults import test_memory  # by the name under which the worker finds it

    expected = decoygui.table_of(decoygui.rank(decoygui.load("decoys")))
    monkeypatch.setattr("decoygui.cli.terminal.new_worker", Worker)
    monkeypatch.setattr(autoencoder, "_train", getattr(test_memory, training))
    result = run("rank decoys")
    table = pd.read_csv(io.StringIO(result.stdout))
    assert (result.exit_code, "out of memory" in result.stderr) == (0, True)
    assert list(table["model"]) == list(expected["model"])
    assert "reconstruction_error" not in table


@posix_only
def test_a_worker_killed_in_mid_training_is_named_and_the_earlier_model_stays():
    Path("model").write_text("earlier")
    with started("train decoys.tar.gz --epochs 100000 -o model", "Training") as command:
        max(command.children(), key=lambda child: child.memory_info().rss).kill()
        text, status = last_words(command)
    assert (status, "lack of memory" in text, "Traceback" in text) == (1, True, False)
    assert Path("model").read_text() == "earlier" and not litter()


def test_tensorflow_running_out_of_memory_is_a_memory_error():
    from decoygui.embedding.networks.training import tf

    kind, error = answer(decoygui.Job(), lambda job: tf.random.normal([2**28, 2**28]), ())
    assert (kind, type(error)) == ("error", MemoryError)


def test_thirty_trainings_take_no_more_memory_than_the_first_few():
    pool, sizes = decoygui.load("decoys"), []
    for seed in range(30):
        decoygui.train(pool, decoygui.TrainSettings(epochs=1, seed=seed))
        if seed in (4, 29):
            gc.collect()
            sizes.append(psutil.Process().memory_info().rss)
    assert sizes[1] - sizes[0] < 40e6  # compiling anew for each would take 350 MB
