"""One background thread with a queue. Whatever it reports arrives on the window's thread."""

import itertools
import math
import shlex
import time
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal

from decoygui.gui.open_pool import OpenPool
from decoygui.jobs.job import Cancelled, Job, Notice, Progress
from decoygui.jobs.settings import TaskSettings
from decoygui.jobs.worker import Worker
from decoygui.problems import Problem

Answer = TypeVar("Answer")

_DELIVERY_MS = 50


class Status(StrEnum):
    WAITING = "Waiting"
    RUNNING = "Running"
    DONE = "Done"
    CANCELLED = "Cancelled"
    FAILED = "Failed"


@dataclass(eq=False)
class Request:
    """A job as the window sees it."""

    number: int
    title: str
    job: Job
    entry: OpenPool | None
    topic: str
    command: str
    stoppable: bool
    automatic: bool
    status: Status = Status.WAITING
    listed: bool = True  # shown to the user
    postponed: bool = False  # cancelled only to let another go first
    progress: Progress = field(default_factory=lambda: Progress("", 0, None))
    events: list[object] = field(default_factory=list)  # partial results, while it runs
    notices: list[Notice] = field(default_factory=list)
    error: BaseException | None = None
    started: float = 0.0
    stage_started: float = 0.0
    seconds: float = 0.0

    @property
    def is_logged(self) -> bool:
        """An export of hand-picked models has no command line, and is logged all the same."""
        return bool(self.command) or self.topic == "export"

    @property
    def active(self) -> bool:
        return self.status in (Status.WAITING, Status.RUNNING)

    @property
    def stage(self) -> str:
        """With the time left in it, once there has been enough of it to tell."""
        if self.job.cancelled.is_set():
            return "Cancelling"
        done, total = self.progress.done, self.progress.total
        text = (self.progress.stage or self.title) + (f", {done:,} of {total:,}" if total else "")
        spent = time.monotonic() - self.stage_started
        if not done or not total or spent < 1:
            return text
        seconds = math.ceil(spent * max(total - done, 0) / done)
        return (
            f"{text}  ·  {seconds} s left"
            if seconds < 90
            else f"{text}  ·  {seconds // 60} min left"
        )

    @property
    def problem(self) -> str:
        """Why it failed, for the user."""
        if isinstance(self.error, Problem):
            return str(self.error)
        if isinstance(self.error, MemoryError):
            return "There was not enough memory. Close other programs or use fewer models."
        return f"An unexpected {type(self.error).__name__} stopped it. The log has the details."

    @property
    def details(self) -> str:
        """A traceback, if the failure is the program's own."""
        if self.error is None or isinstance(self.error, Problem | MemoryError):
            return ""
        return "".join(traceback.format_exception(self.error))


class JobQueue(QObject):
    changed = Signal()
    started = Signal(object)  # a Request
    published = Signal(object, object)  # a Request, and its Notice or partial result
    ended = Signal(object)  # a Request, however it ended
    _returned = Signal()

    def __init__(self, worker: Worker | None, parent: QObject, listed: bool = True) -> None:
        super().__init__(parent)
        self._listed = listed
        self.requests: list[Request] = []  # the running one and those waiting
        self.running: Request | None = None
        self.tasks = TaskSettings()  # where the tasks of later requests run
        self._worker = worker
        self._calls: dict[Request, tuple[Callable[[Job], Any], Callable[[Any], object]]] = {}
        self._numbers = itertools.count(1)
        self._inbox: deque[object] = deque()
        self._thread = ThreadPoolExecutor(1, "decoygui jobs")
        self._future: Future[Any] = Future()
        self._timer = QTimer(self, interval=_DELIVERY_MS)
        self._timer.timeout.connect(self._deliver)
        self._returned.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        title: str,
        work: Callable[[Job], Answer],
        done: Callable[[Answer], object],
        *,
        entry: OpenPool | None = None,
        topic: str = "",
        command: Sequence[object] = (),
        stoppable: bool = False,
        automatic: bool = False,
        replaces: bool = True,
    ) -> Request:
        """Run `work` in the background, then give its answer to `done` on this thread.

        No work starts before the last `done` has returned, so work that reads ``entry.pool`` when
        it runs builds on every earlier result. A request `replaces` older ones with its `topic` and
        `entry`, whose answers are dropped. `command` is the words after ``decoygui`` that repeat
        it. An `automatic` request gives way to any other, and starts again afterwards.
        """
        for older in list(self.requests):
            if replaces and topic and older.topic == topic and older.entry is entry:
                self.cancel(older)
        line = shlex.join(["decoygui", *map(str, command)]) if command else ""
        job = Job(self._inbox.append, self._worker, self.tasks)
        request = Request(next(self._numbers), title, job, entry, topic, line, stoppable, automatic)
        request.listed = bool(title) and (self._listed or request.is_logged)
        self._calls[request] = (work, done)
        self.requests.append(request)
        if not automatic:
            self._give_way()
        self.changed.emit()
        QTimer.singleShot(0, self, self._start_next)
        return request

    def _give_way(self) -> None:
        request = self.running
        if request is None or not request.automatic or not request.active:
            return
        if not request.job.cancelled.is_set() and not request.job.stopping.is_set():
            request.job.cancelled.set()
            request.postponed = True
            job = Job(self._inbox.append, self._worker, self.tasks)
            again = Request(
                next(self._numbers), request.title, job, request.entry, request.topic,
                request.command, request.stoppable, automatic=True,
            )  # fmt: skip
            self._calls[again] = self._calls[request]
            self.requests.append(again)

    def find(self, topic: str, entry: OpenPool | None) -> Request | None:
        """The live request on this topic, if there is one."""
        live = (each for each in self.requests if not each.job.cancelled.is_set())
        return next((each for each in live if each.topic == topic and each.entry is entry), None)

    def cancel(self, request: Request) -> None:
        request.job.cancelled.set()
        if request.status is Status.WAITING:
            self._end(request, Status.CANCELLED)
        self.changed.emit()

    def cancel_all(self) -> None:
        for request in list(self.requests):
            self.cancel(request)

    def stop(self, request: Request) -> None:
        """Finish early, and keep what there is."""
        request.job.stopping.set()
        self.changed.emit()

    def wait(self) -> None:
        """Until the queue is empty. The window goes on drawing, but takes no input."""
        while self.requests:
            loop = QEventLoop()
            self.ended.connect(loop.quit)
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def close(self) -> None:
        self.cancel_all()
        self._thread.shutdown()
        self._timer.stop()

    def _start_next(self) -> None:
        if self.running is not None or not self.requests:
            return
        request = self.running = min(self.requests, key=lambda each: each.automatic)
        request.status = Status.RUNNING
        request.started = request.stage_started = time.monotonic()
        self._future = self._thread.submit(self._calls[request][0], request.job)
        self._future.add_done_callback(lambda _: self._returned.emit())
        self._timer.start()
        self.started.emit(request)
        self.changed.emit()

    def _deliver(self) -> None:
        request = self.running
        if request is None or not self._inbox:
            return
        for _ in range(len(self._inbox)):
            event = self._inbox.popleft()
            if isinstance(event, Progress):
                if event.done == 0:
                    request.stage_started = time.monotonic()
                request.progress = event
            elif not request.job.cancelled.is_set():
                if isinstance(event, Notice):
                    request.notices.append(event)
                else:
                    request.events.append(event)
                self.published.emit(request, event)
        self.changed.emit()

    def _finish(self) -> None:
        request, future, self._future = self.running, self._future, Future()
        assert request is not None
        self._deliver()
        self._timer.stop()
        request.seconds = time.monotonic() - request.started
        status, error = Status.DONE, future.exception()
        try:
            if request.job.cancelled.is_set() or isinstance(error, Cancelled):
                status = Status.CANCELLED
            elif error is not None:
                status, request.error = Status.FAILED, error
            else:
                request.status = status  # so that `done` can ask again on the same topic
                self.requests.remove(request)
                self._calls[request][1](future.result())
        finally:
            self.running = None
            self._end(request, status)
            self.changed.emit()
            QTimer.singleShot(0, self, self._start_next)

    def _end(self, request: Request, status: Status) -> None:
        request.status = status
        request.events.clear()
        if request.error is not None:
            traceback.clear_frames(request.error.__traceback__)  # they may hold a whole pool
        if request in self.requests:
            self.requests.remove(request)
        del self._calls[request]
        self.ended.emit(request)
