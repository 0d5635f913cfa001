"""The base of every panel."""

from typing import Any

from PySide6.QtCore import QEvent, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget
from shiboken6 import isValid

from decoygui.gui.controls import Label
from decoygui.gui.request import Request, Status
from decoygui.gui.workbench import Workbench


class Panel(QWidget):
    """A subclass adds its widgets to `body`, names its signals in `refresh_on`, and draws the
    state in `refresh`. It is built when it is first shown, so it may have missed earlier signals.
    """

    topics: tuple[str, ...] = ()  # of the jobs whose problems belong here

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.state = bench.state
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(6, 4, 6, 4)
        self.body.setSpacing(4)
        self.problem = Label(tone="problem", wrap=True)
        self.body.addWidget(self.problem)
        self.problem.hide()
        self.state.emptied.connect(self.refresh)
        for queue in bench.queues:
            queue.ended.connect(self._show_problem)

    def refresh(self) -> None:
        """Draw the state as it is now, in the theme's present colours."""

    def view(self) -> dict[str, Any]:
        """What the user has chosen to see in it, as JSON for a project."""
        return {}

    def show_view(self, view: dict[str, Any]) -> None:
        """Go back to what `view` gave."""

    def unsaved(self) -> str:
        """Names any work that it holds and that no project keeps."""
        return ""

    def refresh_on(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self.refresh_soon)

    def refresh_soon(self) -> None:
        """Many changes cost one refresh, and a hidden panel's cost none."""
        if self.isVisible():
            self.bench.turns.ask(self._take_turn)

    def _take_turn(self) -> None:
        if isValid(self) and self.isVisible():  # it may have been closed or hidden while it waited
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.bench.turns.ask(self._take_turn)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.refresh_soon()

    def _show_problem(self, request: Request) -> None:
        if request.topic in self.topics:
            self.problem.say(request.problem if request.status is Status.FAILED else "")
