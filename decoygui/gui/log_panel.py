"""The log, with the command line that repeats each job."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFontDatabase, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPlainTextEdit

from decoygui.gui.panel import Panel
from decoygui.gui.request import Request
from decoygui.gui.workbench import Workbench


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
                remarks = [f"{request.title}: {request.outcome}", request.details]
                remarks += [notice.text for notice in request.notices]
                lines = [f"# {line}" for each in remarks for line in each.splitlines()]
                self.text.appendPlainText("\n".join(filter(None, [*lines, request.command])))
        self._written = set(self.bench.history)
