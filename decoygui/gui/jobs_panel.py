"""The list of jobs, and the log with the command line that repeats each."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFontDatabase, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QFrame,
    QPlainTextEdit,
    QProgressBar,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from decoygui.gui.controls import Label, ShortLabel, row_of, tool_button
from decoygui.gui.job_queue import JobQueue, Request, Status
from decoygui.gui.panel import Panel
from decoygui.gui.workbench import Workbench

_MOST_ENDED = 12


def _outcome(request: Request) -> str:
    if request.status is Status.FAILED:
        return f"Failed. {request.problem}"
    if request.postponed:
        return "Gave way to another job"
    return f"Done in {request.seconds:.1f} s" if request.status is Status.DONE else request.status


class JobProgress(QProgressBar):
    def __init__(self) -> None:
        super().__init__(textVisible=False)
        self.setMaximumSize(120, 12)

    def follow(self, request: Request) -> None:
        """In thousandths, since a count of bytes can be too large for Qt."""
        done, total = request.progress.done, request.progress.total
        self.setRange(0, 1000 if total else 0)
        self.setValue(1000 * done // total if total else 0)


class _Row(QWidget):
    def __init__(self, queue: JobQueue, request: Request) -> None:
        super().__init__()
        self.title, self.stage = ShortLabel(request.title), Label(tone="muted", wrap=True)
        self.bar = JobProgress()
        self.stop = tool_button("stop", "Finish now, and keep the result so far", None, "Stop")
        self.cancel = tool_button(
            "close", "Cancel this job", partial(queue.cancel, request), "Cancel"
        )
        self.stop.clicked.connect(lambda: queue.stop(request))
        layout = row_of(self.title, self.stage, self.bar, self.stop, self.cancel)
        layout.setContentsMargins(4, 2, 4, 2)
        self.title.setFixedWidth(260)
        self.stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout.setStretchFactor(self.stage, 100)
        self.setLayout(layout)

    def show_request(self, request: Request) -> None:
        running = request.status is Status.RUNNING
        tone = "problem" if request.status is Status.FAILED else "muted"
        self.stage.say(request.stage if running else _outcome(request), tone)
        self.bar.setVisible(running)
        self.bar.follow(request)
        self.stop.setVisible(running and request.stoppable)
        self.cancel.setVisible(request.active)


class JobsPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.rows: dict[Request, _Row] = {}
        page = QWidget()
        self._list = QVBoxLayout(page)
        self._list.setSpacing(0)
        self._list.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._empty = Label(tone="muted")
        self._list.addWidget(self._empty)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidget(page)
        self.body.addWidget(area)
        self.refresh_on(bench.jobs.changed, bench.lookups.changed)

    def refresh(self) -> None:
        bench = self.bench
        shown = {each: queue for queue in (bench.jobs, bench.lookups) for each in queue.requests}
        shown |= dict.fromkeys(list(reversed(bench.history))[:_MOST_ENDED], bench.jobs)
        for request in self.rows.keys() - shown.keys():
            self.rows[request].hide()
            self.rows.pop(request).deleteLater()
        for place, request in enumerate(each for each in shown if each.listed):
            if request not in self.rows:
                self.rows[request] = _Row(shown[request], request)
                self._list.insertWidget(place, self.rows[request])
            self.rows[request].show_request(request)
        self._empty.say("" if self.rows else "No job has run yet.")


class _Transcript(QPlainTextEdit):
    def event(self, event: QEvent) -> bool:
        """Copy and Select All mean its text, and not the window's selection of models."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            event.setAccepted(event.matches(keys.Copy) or event.matches(keys.SelectAll))
            return True
        return super().event(event)


class LogPanel(Panel):
    """Every line is a command or a comment, so the log can be pasted into a shell."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.text = _Transcript(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("log")
        self.text.setPlaceholderText("Each action appears here, with the command that repeats it.")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.body.addWidget(self.text)
        self.setFocusProxy(self.text)
        self._written: set[Request] = set()
        self.refresh_on(bench.jobs.ended, bench.lookups.ended)

    def refresh(self) -> None:
        for request in self.bench.history:
            if request not in self._written and not request.postponed:
                remarks = [f"{request.title}: {_outcome(request)}", request.details]
                remarks += [notice.text for notice in request.notices]
                lines = [f"# {line}" for each in remarks for line in each.splitlines()]
                self.text.appendPlainText("\n".join(filter(None, [*lines, request.command])))
        self._written = set(self.bench.history)
