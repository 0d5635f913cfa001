"""What every panel is given."""

from PySide6.QtCore import QObject, QSettings, Signal

from decoygui.embedding.settings import TrainSettings
from decoygui.gui.job_queue import JobQueue
from decoygui.gui.state import State
from decoygui.jobs.worker import Worker


class Workbench(QObject):
    panel_wanted = Signal(str)  # the title of a panel to bring to the front

    def __init__(self, worker: Worker | None = None) -> None:
        super().__init__()
        self.state = State(self)
        self.jobs = JobQueue(worker, self)
        # Quick questions that change no pool, such as a model's neighbours. They are not listed,
        # and need not wait for a training.
        self.lookups = JobQueue(None, self)
        self.model_settings = TrainSettings()  # what the next training uses
        self.scorers: list[str] = []  # files of fitted scorers, offered under Rank by
        self.preferences = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "decoygui", "window", self
        )

    def close(self) -> None:
        self.jobs.close()
        self.lookups.close()
