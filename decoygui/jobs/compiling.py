"""Telling a job that it waits for the compiler, as it does on the first run after installing."""

import logging
import multiprocessing
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from decoygui.jobs.job import Job


@dataclass(frozen=True)
class Compiling:
    """Published around each kernel that is not in the cache, on the thread that needs it."""

    compiled: int  # by this job so far
    is_busy: bool  # False once the job's own stage goes on

    @property
    def text(self) -> str:
        return f"Compiling for this computer, only this once: routine {self.compiled + 1}"


class _Tally:
    """One kernel is compiled at a time, but those that it calls are compiled in its midst."""

    def __init__(self, job: Job) -> None:
        self.job, self.compiled, self.depth = job, 0, 0


_tally: ContextVar[_Tally | None] = ContextVar("tally", default=None)
_told = threading.Event()  # that this process may have to compile


@contextmanager
def compiling_shown(job: Job) -> Iterator[None]:
    """Within the block, `job` hears of compiling on this thread and on those that it spreads to.

    Cancelling it then takes effect between two kernels.
    """
    _told.set()
    token = _tally.set(_Tally(job))
    try:
        yield
    finally:
        _tally.reset(token)


def kernel_started() -> None:
    if tally := _tally.get():
        tally.depth += 1
        tally.job.publish(Compiling(tally.compiled, True))
    elif not _told.is_set() and multiprocessing.parent_process() is None:  # a plain script
        _told.set()
        logging.getLogger("decoygui").warning("Compiling for this computer, only this once...")


def kernel_ended() -> None:
    if tally := _tally.get():
        tally.depth -= 1
        tally.compiled += 1
        if not tally.job.cancelled.is_set():  # raising now would lose the kernel
            tally.job.publish(Compiling(tally.compiled, tally.depth > 0))
