"""Keeping the worker process busy with one step of a job while this process does another."""

import queue
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar

from threadpoolctl import threadpool_limits

from decoygui.jobs.job import Job

Result = TypeVar("Result")

_POLL_SECONDS = 0.02


class HeldBack(Job):
    """Its events are heard late, so live pictures of its work are of no use."""


@contextmanager
def meanwhile(step: Callable[[Job], Result], job: Job) -> Iterator[Callable[[], Result]]:
    """Start `step`, and give a function that waits for its result. The block must not offload.

    The step's events are held back until then, so the listener hears one step after the other.
    Leaving the block cancels the step. With no worker, the step runs only when it is waited for.
    """
    if job.worker is None:
        yield lambda: step(job)
        return
    events: queue.SimpleQueue[object] = queue.SimpleQueue()
    aside = HeldBack(events.put, job.worker)
    aside.stopping = job.stopping

    def result() -> Result:
        while not (future.done() and events.empty()):
            job.check()
            with suppress(queue.Empty):
                job.publish(events.get(timeout=_POLL_SECONDS))
        return future.result()

    # Every core is busy, so BLAS's threads would only spin while they wait for each other.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(1) as thread:
        future = thread.submit(step, aside)
        try:
            yield result
        finally:
            aside.cancelled.set()
