"""The client's side of tasks on a Dask cluster, whose workers need none of its files."""

import io
import pickle
import uuid
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import dask
import numpy as np
from distributed import Client, KilledWorker
from distributed.client import ClosedClientError

from decoygui.jobs import remote
from decoygui.jobs.job import Job, Notice
from decoygui.jobs.tasks import NoCluster
from decoygui.jobs.worker import WorkerDied, answer
from decoygui.originals import Originals
from decoygui.pool import Pool

_CONNECT_SECONDS = 5
_POLL_SECONDS = 0.02

# Dask would have large arguments scattered, but those are lost with the worker that holds them.
_NO_SIZE_WARNING = {"distributed.admin.large-graph-warning-threshold": "1 TB"}


class WaitingForWorkers(Notice):
    pass


@contextmanager
def connected(job: Job, shared: Sequence[Any]) -> Iterator["Cluster"]:
    address = job.tasks.scheduler
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NoCluster(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from error
    try:
        with dask.config.set(_NO_SIZE_WARNING), ThreadPoolExecutor() as readers:
            if not client.nthreads():
                job.publish(WaitingForWorkers(f"Waiting for a worker to join {address}."))
            yield Cluster(client, address, shared, readers)
    finally:
        client.close()


class Cluster:
    """The scheduler keeps every task until it is answered, and gives a dead worker's to another."""

    def __init__(
        self, client: Client, address: str, shared: Sequence[Any], readers: ThreadPoolExecutor
    ) -> None:
        self._client, self._address = client, address
        self._topic, self._version = f"decoygui-{uuid.uuid4()}", version("decoygui")
        self._lent: dict[int, Originals] = {}
        client.subscribe_topic(self._topic, lambda event: readers.submit(self._read, *event[1]))
        self._shared = client.submit(bytes, self._packed(shared), pure=False)

    def room(self) -> int:
        """One to run and one to follow, for each worker. They may come and go."""
        with self._in_touch():
            return 2 * max(1, len(self._client.nthreads()))

    def run(self, job: Job, function: Callable[..., Any], task: Any, graph: Hashable) -> Any:
        call = self._packed((function, task))
        with self._in_touch():
            future = self._client.submit(
                remote.run, self._version, self._topic, call, self._shared, pure=False
            )
            while not future.done():
                job.cancelled.wait(_POLL_SECONDS)
                job.check()  # closing the client then cancels it
            try:
                kind, value, notices = pickle.loads(future.result())
            except KilledWorker as error:
                raise WorkerDied(
                    "Every worker that was given this task died, most likely for lack of memory. "
                    "Give the workers more."
                ) from error
        for notice in notices:
            job.publish(notice)
        if kind == "error":
            raise value
        return value

    @contextmanager
    def _in_touch(self) -> Iterator[None]:
        try:
            yield
        except (OSError, CancelledError, ClosedClientError, ImportError, RuntimeError) as error:
            raise NoCluster(
                f"The cluster at {self._address} failed: {error}. See that its scheduler still "
                "runs, and that decoygui is installed there and on the workers."
            ) from error

    def _packed(self, value: object) -> bytes:
        """A pool's originals stay here, and a number goes in their place."""
        lent = self._lent

        class Lender(pickle.Pickler):
            def persistent_id(self, each: object) -> int | None:
                if isinstance(each, Pool) and each.originals is not None:
                    lent[id(each.originals)] = each.originals
                return id(each) if id(each) in lent else None

        Lender(packed := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
        return packed.getvalue()

    def _read(self, worker: str, question: str, number: int, method: str, rows: Any) -> None:
        """Answer a worker's `remote.Borrowed`."""
        found = answer(Job(), _ask, (self._lent[number], method, rows))
        reply = pickle.dumps(found, pickle.HIGHEST_PROTOCOL)
        self._client.run(remote.deliver, question, reply, workers=[worker], on_error="ignore")


def _ask(originals: Originals, method: str, rows: Any, job: Job) -> Any:
    return (
        originals.atoms(np.array(rows, int))
        if method == "atoms"
        else getattr(originals, method)(rows)
    )
