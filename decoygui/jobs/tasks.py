"""Running many independent tasks: here, on local processes, or on a Dask cluster.

A task is the call ``function(task, *shared, job)``, of a function at the top level of a module.
The job's `TaskSettings` choose the place, so a workflow is written once for all three.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from typing import Any, Protocol, TypeVar

from decoygui.jobs import threads
from decoygui.jobs.job import Cancelled, Job, Notice
from decoygui.jobs.processes import Processes, spawned
from decoygui.jobs.quiet import Quiet
from decoygui.jobs.settings import TaskSettings
from decoygui.problems import Problem

Task = TypeVar("Task")
Result = TypeVar("Result")

_SECONDS_A_PROCESS = 20  # of work, to repay starting Python and importing TensorFlow
_MOST_PROCESSES = 8  # unless more are asked for: each may take a gigabyte
_MOST_AT_ONCE = 1024
_POLL_SECONDS = 0.1


class NoCluster(Problem):
    """No task is to blame, and no other would fare better."""


class Place(Protocol):
    def room(self) -> int:
        """How many tasks it should have at once, just now."""

    def run(self, job: Job, function: Callable[..., Any], task: Any, graph: Hashable) -> Any:
        """Wait for one task. Several threads call this at once."""


def map_tasks(
    function: Callable[..., Result], tasks: Sequence[Any], *shared: Any, job: Job, seconds: float
) -> list[Result]:
    """The results in order, advancing the job's stage. The first failure ends them all."""
    results = {}
    waiting = deque(enumerate(tasks))
    whole = Quiet(job)  # a list with gaps is of no use, so this cannot be stopped early
    whole.stopping, whole.tasks = threading.Event(), job.tasks
    call = partial(_unnumbered, function)
    with closing(as_completed(call, waiting, *shared, job=whole, seconds=seconds)) as completed:
        for (number, _), future in completed:
            results[number] = future.result()
            job.advance()
    return [results[number] for number in range(len(tasks))]


def _unnumbered(function: Callable[..., Result], task: tuple[int, Any], *rest: Any) -> Result:
    return function(task[1], *rest)


def as_completed(
    function: Callable[..., Result],
    waiting: deque[Task],
    *shared: Any,
    job: Job,
    seconds: float,
    graph: Callable[[Task], Hashable] | None = None,
) -> Generator[tuple[Task, Future[Result]], None, None]:
    """Each task with its result or error, until none is left or the job is stopping.

    Tasks are taken from the left of `waiting`, to which the caller may add meanwhile. `seconds` is
    a rough guess at all the work on one core. A function that imports Keras comes with `graph`,
    which names what a task compiles. Closing the generator cancels the running tasks.
    """
    if not waiting:
        return
    job.tasks.check()
    opening: AbstractContextManager[Place]
    if job.tasks.scheduler:
        opening = _cluster(job, shared)
    elif (count := process_count(job.tasks, len(waiting), seconds)) > 1:
        opening = spawned(count, shared)
    elif graph is not None and job.worker is not None:
        opening = nullcontext(Processes([job.worker], shared))
    else:
        yield from _one_by_one(function, waiting, shared, job)
        return
    with opening as place:
        yield from _side_by_side(function, waiting, place, graph or (lambda _: None), job)


def process_count(settings: TaskSettings, tasks: int, seconds: float) -> int:
    """It goes by the size of the work and not by a clock, so that a run can be repeated."""
    repaid = min(threads.CORES, _MOST_PROCESSES, int(seconds / _SECONDS_A_PROCESS))
    return max(1, min(tasks, settings.processes or repaid))


def _cluster(job: Job, shared: Sequence[Any]) -> AbstractContextManager[Place]:
    try:
        from decoygui.jobs.cluster import connected
    except ImportError as error:
        raise NoCluster(
            f"A scheduler needs Dask, which is not installed ({error}). Run `pip install "
            "distributed` where decoygui is installed. The standalone app cannot use it."
        ) from error
    return connected(job, shared)


def _one_by_one(
    function: Callable[..., Result], waiting: deque[Task], shared: Sequence[Any], job: Job
) -> Iterator[tuple[Task, Future[Result]]]:
    while waiting and not job.stopping.is_set():
        job.check()
        task, future = waiting.popleft(), Future[Result]()
        try:
            future.set_result(function(task, *shared, Quiet(job)))
        except Cancelled:
            raise
        except Exception as error:
            future.set_exception(error)
        if not job.stopping.is_set():  # or else it may have been cut short
            yield task, future


def _side_by_side(
    function: Callable[..., Result],
    waiting: deque[Task],
    place: Place,
    graph: Callable[[Task], Hashable],
    job: Job,
) -> Iterator[tuple[Task, Future[Result]]]:
    """A thread waits for each task, and only this one speaks to the job's listener."""
    running: dict[Future[Result], Task] = {}
    notices: deque[Notice] = deque()
    remote = Job(lambda event: notices.append(event) if isinstance(event, Notice) else None)
    remote.stopping = job.stopping

    def run(task: Task) -> Any:
        return place.run(remote, function, task, graph(task))

    with ThreadPoolExecutor(_MOST_AT_ONCE, "decoygui task") as waiters:
        try:
            while (waiting or running) and not job.stopping.is_set():
                job.check()
                for _ in range(min(len(waiting), place.room() - len(running))):
                    task = waiting.popleft()
                    running[waiters.submit(run, task)] = task
                done = wait(running, _POLL_SECONDS, FIRST_COMPLETED).done
                while notices:
                    job.publish(notices.popleft())
                for future in done:
                    if isinstance(error := future.exception(), Cancelled | NoCluster):
                        raise error
                    if not job.stopping.is_set():
                        yield running.pop(future), future
        finally:
            remote.cancelled.set()
