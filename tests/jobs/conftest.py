import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.jobs.many import wait_for

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def dask_cluster(folder, workers):
    with ExitStack() as stack:

        def start(*words):
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", "address"],
                cwd=folder,
                env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), "TMPDIR": folder},
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        scheduler, file = start("scheduler", "--port", "0"), folder / "address"
        started = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(workers)]
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        yield Dask(json.loads(file.read_text())["address"], scheduler, started)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A real scheduler and two workers, each a process of its own."""
    with dask_cluster(tmp_path_factory.mktemp("dask"), workers=2) as cluster:
        yield cluster


@pytest.fixture
def idle_dask(tmp_path):
    with dask_cluster(tmp_path, workers=0) as cluster:
        yield cluster
