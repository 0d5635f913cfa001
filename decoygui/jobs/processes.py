"""Tasks on this machine's processes."""

import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Any

from decoygui.jobs import threads
from decoygui.jobs.job import Job
from decoygui.jobs.worker import Worker, WorkerDied

_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "TF_NUM_INTRAOP_THREADS")


class Processes:
    def __init__(self, workers: Sequence[Worker], shared: Sequence[Any]) -> None:
        self._shared, self._count = shared, len(workers)
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in workers:
            self._idle.put(worker)

    def room(self) -> int:
        return self._count

    def run(self, job: Job, function: Callable[..., Any], task: Any, graph: Hashable) -> Any:
        worker = self._idle.get()
        try:
            worker.make_room_for(graph)
            return worker.run(job, function, task, *self._shared)
        except WorkerDied:  # perhaps for the memory that another task took
            return worker.run(job, function, task, *self._shared)
        finally:
            self._idle.put(worker)


@contextmanager
def spawned(count: int, shared: Sequence[Any]) -> Iterator[Processes]:
    """New processes, which divide the cores between them."""
    warm_up = partial(_keep_to, max(1, threads.CORES // count))
    with ExitStack() as stack:
        yield Processes([stack.enter_context(Worker(warm_up)) for _ in range(count)], shared)


def _keep_to(cores: int) -> None:
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, str(cores)))  # for libraries still to load
    import numpy  # noqa: F401  (another thread may be half way through loading it)
    from threadpoolctl import threadpool_limits

    threadpool_limits(cores)
    threads.CORES = cores
