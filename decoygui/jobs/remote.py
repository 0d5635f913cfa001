"""A Dask worker's side of a task."""

import io
import pickle
import threading
import uuid
from concurrent.futures import Future, wait
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, cast

from distributed import get_worker

from decoygui.arrays import Floats, Ints
from decoygui.jobs.job import Job, Notice
from decoygui.jobs.tasks import NoCluster
from decoygui.jobs.worker import answer
from decoygui.originals import Original

_POLL_SECONDS = 0.1

_one_at_a_time = threading.Lock()  # trainings in one process share their compiled networks
_questions: dict[str, Future[bytes]] = {}


@dataclass(frozen=True, eq=False)
class Borrowed:
    """Originals that the client reads on request, so that only the atoms in use travel."""

    number: int
    topic: str
    worker: Any
    job: Job

    def atoms(self, rows: Ints) -> Floats:
        return cast(Floats, self._ask("atoms", rows.tolist()))

    def pae(self, row: int) -> Floats | None:
        return cast(Floats | None, self._ask("pae", int(row)))

    def record(self, row: int) -> Original | None:
        return cast(Original | None, self._ask("record", int(row)))

    def _ask(self, method: str, rows: list[int] | int) -> Any:
        question = str(uuid.uuid4())
        reply = _questions[question] = Future()
        try:
            message = self.worker.address, question, self.number, method, rows
            self.worker.log_event(self.topic, message)
            while not wait([reply], _POLL_SECONDS).done:
                self.job.check()
        finally:
            del _questions[question]
        kind, value = pickle.loads(reply.result())
        if kind == "error":
            raise value
        return value


def deliver(question: str, reply: bytes) -> None:
    if (asked := _questions.get(question)) is not None:
        asked.set_result(reply)


def run(client_version: str, topic: str, call: bytes, shared: bytes) -> bytes:
    """The task's `answer` and notices. A task that is run twice thus gives them once."""
    worker, notices, ended = get_worker(), [], threading.Event()
    state = worker.state.tasks[worker.get_current_task()]
    job = Job(lambda event: notices.append(event) if isinstance(event, Notice) else None)

    class Borrower(pickle.Unpickler):
        def persistent_load(self, number: int) -> Borrowed:
            return Borrowed(number, topic, worker, job)

    def unpack_and_call(job: Job) -> Any:
        if version("decoygui") != client_version:
            raise NoCluster(
                f"The worker {worker.address} has decoygui {version('decoygui')}, and this is "
                f"{client_version}. Install the same version on both."
            )
        job.check()
        function, task = Borrower(io.BytesIO(call)).load()
        return function(task, *Borrower(io.BytesIO(shared)).load(), job)

    def watch() -> None:
        """Dask only marks a running task that no client wants any more."""
        while not ended.wait(_POLL_SECONDS):
            if state.state == "cancelled":
                job.cancelled.set()

    threading.Thread(target=watch, daemon=True).start()
    try:
        with _one_at_a_time:
            found = answer(job, unpack_and_call, ())
    finally:
        ended.set()
    return pickle.dumps((*found, notices), pickle.HIGHEST_PROTOCOL)
