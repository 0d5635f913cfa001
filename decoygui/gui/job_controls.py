"""A job's progress bar, with its Stop and Cancel."""

from PySide6.QtWidgets import QProgressBar, QWidget

from decoygui.gui.controls import row_of, tool_button
from decoygui.gui.request import Request, Status
from decoygui.gui.workbench import Workbench

_STEPS = 1000  # of the bar, since a count of bytes can be too large for Qt


class JobControls(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._request: Request | None = None
        self.bar = QProgressBar(textVisible=False)
        self.bar.setMaximumSize(120, 12)
        self.stop = tool_button("stop", "Finish now, and keep the result so far", text="Stop")
        self.cancel = tool_button("close", "Cancel this job", text="Cancel")
        self.stop.clicked.connect(lambda: bench.stop(self._request))
        self.cancel.clicked.connect(lambda: bench.cancel(self._request))
        layout = row_of(self.bar, self.stop, self.cancel)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def follow(self, request: Request | None) -> None:
        """It hides unless the job is running or waiting."""
        self._request = request
        self.setVisible(request is not None and request.active)
        if request is not None:
            done, total = request.progress.done, request.progress.total
            known = total and request.compiling is None
            self.bar.setRange(0, _STEPS if known else 0)
            self.bar.setValue(_STEPS * done // total if total else 0)
            self.bar.setVisible(request.status is Status.RUNNING)
            self.stop.setVisible(request.status is Status.RUNNING and request.stoppable)
