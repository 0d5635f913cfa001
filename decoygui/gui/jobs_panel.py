"""The jobs that run and wait, and the last that have ended."""

from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from decoygui.gui.controls import Label, ShortLabel, row_of
from decoygui.gui.job_controls import JobControls
from decoygui.gui.panel import Panel
from decoygui.gui.request import Request, Status
from decoygui.gui.stacking import scrolling
from decoygui.gui.workbench import Workbench

_MOST_ENDED = 12


class _Row(QWidget):
    def __init__(self, bench: Workbench, title: str) -> None:
        super().__init__()
        self.title, self.stage = ShortLabel(title), Label(tone="muted", wrap=True)
        self.controls = JobControls(bench)
        layout = row_of(self.title, self.stage, self.controls)
        layout.setContentsMargins(4, 2, 4, 2)
        self.title.setFixedWidth(self.fontMetrics().averageCharWidth() * 48)
        self.stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout.setStretchFactor(self.stage, 100)
        self.setLayout(layout)

    def show_request(self, request: Request) -> None:
        tone = "problem" if request.status is Status.FAILED else "muted"
        self.stage.say(request.stage if request.status is Status.RUNNING else request.outcome, tone)
        self.controls.follow(request)


class JobsPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.rows: dict[Request, _Row] = {}
        page = QWidget()
        self._list = QVBoxLayout(page)
        self._list.setSpacing(0)
        self._empty = Label(tone="muted")
        self._list.addWidget(self._empty)
        self.body.addWidget(scrolling(page))
        self.refresh_on(bench.jobs.changed, bench.lookups.changed)

    def refresh(self) -> None:
        bench = self.bench
        ended = list(reversed(bench.history))[:_MOST_ENDED]
        shown = [*bench.requests, *ended]
        for request in self.rows.keys() - shown:
            self.rows[request].hide()
            self.rows.pop(request).deleteLater()
        for place, request in enumerate(each for each in shown if each.listed):
            if request not in self.rows:
                self.rows[request] = _Row(bench, request.title)
                self._list.insertWidget(place, self.rows[request])
            self.rows[request].show_request(request)
        self._empty.say("" if self.rows else "No job has run yet.")
