"""Choosing where searches, evaluations and the ranking of many pools run."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QVBoxLayout, QWidget

from decoygui.gui.controls import Label, without_icons
from decoygui.gui.form import SettingsForm
from decoygui.gui.job_queue import JobQueue

_Button = QDialogButtonBox.StandardButton


class TasksDialog(QDialog):
    """The choice lasts until the window closes, because a cluster's address seldom lasts longer."""

    def __init__(self, jobs: JobQueue, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Processes and Cluster")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self._jobs = jobs
        self.form = SettingsForm(jobs.tasks)
        address = self.form.fields["scheduler"]
        assert isinstance(address, QLineEdit)
        address.setPlaceholderText("tcp://node1:8786")
        text = (
            "Searches, evaluations and the ranking of several pools run on this machine, unless "
            "you give the address of a Dask scheduler. Use only a scheduler that you trust."
        )
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        for widget in (Label(text, wrap=True), self.form, buttons):
            layout.addWidget(widget)
        without_icons(self)

    def accept(self) -> None:
        if not self.form.problem.text():
            self._jobs.tasks = self.form.settings
            super().accept()
