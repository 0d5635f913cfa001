"""A separate process for Keras work.

Importing TensorFlow there cannot freeze the window, Cancel is certain, and running out of memory
does not take the user's work with it.
"""

import multiprocessing
import os
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from decoygui.jobs.job import Cancelled, Job
from decoygui.problems import Problem

Result = TypeVar("Result")

_MOST_GRAPHS = 16  # TensorFlow never frees what it has compiled, about 14 MB for each
_POLL_SECONDS = 0.02
_GRACE_SECONDS = 0.5  # how long cancelled work has to notice before its process is killed


class WorkerDied(Problem):
    pass


class Worker:
    """Runs one function at a time. It starts on first use, and again after it has died."""

    def __init__(self, warm_up: Callable[[], None] | None = None) -> None:
        self._warm_up = warm_up
        self._process: multiprocessing.process.BaseProcess | None = None
        self._starting = threading.Lock()
        self._graphs: set[Hashable] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Start the process ahead of its first job."""
        with self._starting:
            if self._process is not None and self._process.is_alive():
                return
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            process = context.Process(
                target=_serve, args=(theirs, self._warm_up), name="decoygui worker", daemon=True
            )
            with _ctrl_c_held_back(), theirs:
                process.start()
                self._process = process

    def close(self) -> None:
        with self._starting:
            if self._process is not None:
                self._process.kill()
                self._process.join()
                self._pipe.close()
                self._process = None
            self._graphs.clear()

    def make_room_for(self, graph: Hashable) -> None:
        """Name a network that is about to be compiled. After many, a new process takes over."""
        if graph not in self._graphs and len(self._graphs) == _MOST_GRAPHS:
            self.close()
        self._graphs.add(graph)

    def run(self, job: Job, function: Callable[..., Result], *args: Any) -> Result:
        job.check()
        self.start()
        try:
            self._pipe.send((function, args))
            kind, value = self._follow(job)
        except (EOFError, ConnectionError):
            self.close()
            raise WorkerDied(
                "The training process ended without an answer, most likely for lack of memory. "
                "Your pools are unharmed. Close other programs or use fewer models, and try again."
            ) from None
        except BaseException:
            self.close()  # its late answer must not reach the next job
            raise
        job.check()
        if kind == "error":
            raise value
        return cast(Result, value)

    def _follow(self, job: Job) -> tuple[str, Any]:
        """Relay events and the user's wishes until the function ends."""
        asked_to_stop = False
        while not job.cancelled.is_set():
            if job.stopping.is_set() and not asked_to_stop:
                self._pipe.send("stop")
                asked_to_stop = True
            if self._pipe.poll(_POLL_SECONDS):
                kind, value = self._pipe.recv()
                if kind != "event":
                    return kind, value
                try:
                    job.publish(value)
                except Cancelled:
                    break
        self._pipe.send("cancel")
        deadline = time.monotonic() + _GRACE_SECONDS
        while (left := deadline - time.monotonic()) > 0 and self._pipe.poll(left):
            kind, value = self._pipe.recv()
            if kind != "event":
                return kind, value
        raise Cancelled


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A new process inherits this, and so prints no traceback if Ctrl-C comes while it starts."""
    with ExitStack() as undo:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # starting it would lift the block
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _serve(pipe: Connection, warm_up: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    with suppress(OSError):  # when memory runs out, Linux should end this process and not that one
        Path("/proc/self/oom_score_adj").write_text("1000")
    calls: queue.SimpleQueue[tuple[Job, Callable[..., Any], tuple[Any, ...]]] = queue.SimpleQueue()

    def listen() -> None:
        job = Job()
        try:
            while True:
                match pipe.recv():
                    case "stop":
                        job.stopping.set()
                    case "cancel":
                        job.cancelled.set()
                    case (function, args):
                        job = Job(lambda event: pipe.send(("event", event)))
                        calls.put((job, function, args))
        finally:
            os._exit(0)  # the parent has gone

    threading.Thread(target=listen, daemon=True).start()
    if warm_up is not None:
        warm_up()
    while True:
        pipe.send(answer(*calls.get()))


def answer(job: Job, function: Callable[..., Any], args: tuple[Any, ...]) -> tuple[str, Any]:
    """A call's result or error, in a form that can cross to another process."""
    try:
        return "result", function(*args, job)
    except (Problem, Cancelled, MemoryError, OSError) as error:
        return "error", error
    except Exception as error:
        if type(error).__name__ == "ResourceExhaustedError":  # TensorFlow's, as on a full GPU
            return "error", MemoryError()
        return "error", RuntimeError(traceback.format_exc())  # libraries' errors may not pickle
