"""Spreading a kernel over the cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from decoygui.jobs.job import Job

Result = TypeVar("Result")

# A cluster's scheduler grants fewer cores than the machine has.
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(work: Callable[[slice], Result], count: int, chunk: int, job: Job) -> list[Result]:
    """Call `work` on consecutive slices of ``range(count)``, advancing the job's current stage.

    A chunk should take well under a second, because Cancel waits for the running ones.
    """
    parts = [slice(start, min(start + chunk, count)) for start in range(0, count, chunk)]
    threads, context = ThreadPoolExecutor(CORES), copy_context()  # for `compiling_shown`

    def run(part: slice) -> Result:
        return context.copy().run(work, part)

    try:
        results = []
        for part, result in zip(parts, threads.map(run, parts), strict=True):
            results.append(result)
            job.advance(part.stop - part.start)
        return results
    except KeyboardInterrupt:
        job.cancelled.set()  # or the shutdown would wait for a whole archive to be read
        raise
    finally:
        threads.shutdown(cancel_futures=True)
