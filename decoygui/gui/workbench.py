"""What every panel is given."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QCoreApplication, QObject, QSettings, Signal

from decoygui.embedding.settings import TrainSettings
from decoygui.gui.job_queue import JobQueue
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.request import Request
from decoygui.gui.state import State
from decoygui.gui.turns import Turns
from decoygui.jobs.worker import Worker


class Workbench(QObject):
    panel_wanted = Signal(str)  # the title of a panel to bring to the front
    project_wanted = Signal(list)  # paths to open, with a project among them
    closing_wanted = Signal()  # of the current pool

    def __init__(self, worker: Worker | None = None) -> None:
        super().__init__()
        self.state = State(self)
        self.turns = Turns(self)
        self.jobs = JobQueue(worker, self)
        # Quick questions that change no pool, such as a model's neighbours. They need not
        # wait for a training, and only those that are logged are listed.
        self.lookups = JobQueue(None, self, listed=False)
        self.queues = (self.jobs, self.lookups)
        self.model_settings = TrainSettings()  # what the next training uses
        self.trains_by_itself = True
        self.history: deque[Request] = deque(maxlen=500)  # listed jobs that have ended
        self.scorers: list[str] = []  # files of fitted scorers, offered under Rank by
        self.preferences = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "decoygui", "window", self
        )
        for queue in self.queues:
            queue.ended.connect(self._record)

    def _record(self, request: Request) -> None:
        if request.listed and request.started and (request.logged or request.error):
            self.history.append(replace(request, entry=None))  # a closed pool must be freed

    @property
    def requests(self) -> list[Request]:
        """Those that run or wait, in either queue."""
        return [*self.jobs.requests, *self.lookups.requests]

    def cancel(self, request: Request | None) -> None:
        for queue in self.queues:
            if request in queue.requests:
                queue.cancel(request)

    def stop(self, request: Request | None) -> None:
        """Finish early, and keep what there is."""
        if request is not None:
            request.job.stopping.set()
            self.jobs.changed.emit()

    def close_pools(self, pools: Sequence[OpenPool]) -> None:
        for request in self.requests:
            if request.entry in pools:
                self.cancel(request)
        self.state.close(pools)

    def settle(self) -> None:
        """Until the panels have drawn, and without waiting for jobs."""
        while self.turns.waiting:
            QCoreApplication.processEvents()
        QCoreApplication.processEvents()

    def finish(self) -> None:
        """Until every job has ended, and those that it leads to, and the panels have drawn."""
        was_busy = True  # a job can end in the last moment of a pass, and its effects need another
        while was_busy or self.requests or self.turns.waiting:
            for queue in self.queues:
                queue.wait()
            was_busy = bool(self.requests)
            self.settle()

    def close(self) -> None:
        self.turns.waiting.clear()
        for queue in self.queues:
            queue.close()
