"""Choosing more structures for DL-Pro to pretrain on."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QToolButton

from decoygui.gui.controls import tooltip
from decoygui.gui.files import ask_to_open
from decoygui.gui.theme import icon
from decoygui.wording import counted

_TIP = "Files or archives of more structures, with no labels, for DL-Pro to pretrain on"


class NativesButton(QToolButton):
    """Cancelling its dialog drops the files again."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__(
            autoRaise=True, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        )
        self.setIcon(icon("folder-plus-outline"))
        self.setToolTip(tooltip(_TIP))
        self.clicked.connect(self._ask)
        self._take([])

    def _ask(self) -> None:
        self._take(ask_to_open(self, "Natives to Pretrain On", several=True))

    def _take(self, paths: list[Path]) -> None:
        self.paths = paths
        self.setText(f"Natives: {counted(len(paths), 'file')}" if paths else "More natives…")
        self.changed.emit()


def natives_options(paths: list[Path]) -> list[str]:
    return [word for path in paths for word in ("--natives", str(path))]
