"""One background thread with a queue. Whatever it reports arrives on the window's thread."""

import time
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer, Signal

from decoygui.gui.command_lines import command_line
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.request import Request, Status
from decoygui.jobs.compiling import Compiling, compiling_shown
from decoygui.jobs.job import Cancelled, Job, Notice, Progress
from decoygui.jobs.settings import TaskSettings
from decoygui.jobs.worker import Worker

Answer = TypeVar("Answer")

_DELIVERY_MS = 50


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
        logged: bool = False,
        stoppable: bool = False,
        automatic: bool = False,
        replaces: bool = True,
    ) -> Request:
        """Run `work` in the background, then give its answer to `done` on this thread.

        No work starts before the last `done` has returned, so work that reads ``entry.pool`` when
        it runs builds on every earlier result. A request `replaces` older ones with its `topic` and
        `entry`, whose answers are dropped. `command` is the words after ``decoygui`` that repeat
        it; one that no command can repeat may be `logged` all the same. An `automatic` request
        gives way to any other, and starts again afterwards.
        """
        for older in list(self.requests):
            if replaces and topic and older.topic == topic and older.entry is entry:
                self.cancel(older)
        line, logged = command_line(command, self.tasks), logged or bool(command)
        request = Request(title, self._new_job(), entry, topic, line, stoppable, automatic, logged)
        request.listed = bool(title) and (self._listed or logged)
        self._calls[request] = (work, done)
        self.requests.append(request)
        if not automatic:
            self._give_way()
        self.changed.emit()
        QTimer.singleShot(0, self, self._start_next)
        return request

    def _new_job(self) -> Job:
        return Job(self._inbox.append, self._worker, self.tasks)

    def _give_way(self) -> None:
        request = self.running
        if request is None or not request.automatic or not request.active:
            return
        if not request.job.cancelled.is_set() and not request.job.stopping.is_set():
            request.job.cancelled.set()
            request.postponed = True
            again = Request(
                request.title, self._new_job(), request.entry, request.topic, request.command,
                request.stoppable, request.automatic, request.logged,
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

    def wait(self) -> None:
        """Until the queue is empty. The window goes on drawing, but takes no input."""
        flags = QEventLoop.ProcessEventsFlag
        while self.requests:
            QCoreApplication.processEvents(flags.ExcludeUserInputEvents | flags.WaitForMoreEvents)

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
        self._future = self._thread.submit(_run, self._calls[request][0], request.job)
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
            elif isinstance(event, Compiling):
                request.compiling = event if event.is_busy else None
                request.stage_started = time.monotonic()  # or the time left would be far too long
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


def _run(work: Callable[[Job], Answer], job: Job) -> Answer:
    with compiling_shown(job):
        return work(job)
