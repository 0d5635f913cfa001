"""Redrawing one panel at a time."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


class Turns(QObject):
    """A new result changes every panel. Between one's turn and the next, the window takes input."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting: dict[Callable[[], None], None] = {}  # in order, and each only once
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._next)

    def ask(self, redraw: Callable[[], None]) -> None:
        self.waiting[redraw] = None
        self._timer.start()

    def _next(self) -> None:
        if redraw := next(iter(self.waiting), None):
            del self.waiting[redraw]
            if self.waiting:
                self._timer.start()
            redraw()
