"""The Help menu's pages."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMessageBox, QWidget

from decoygui.gui.dialogs import show_text

_GUIDE = Path(__file__).parents[2] / "resources" / "guide.md"


def show_guide(parent: QWidget, actions: Mapping[str, QAction]) -> None:
    keys = [
        f"| {name} | {action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)} |"
        for name, action in actions.items()
        if not action.shortcut().isEmpty()
    ]
    table = "\n".join(["| Action | Keys |", "|---|---|", *keys])
    text = f"{_GUIDE.read_text(encoding='utf-8')}\n## Shortcuts\n\n{table}\n"
    show_text(parent, "Guide and Shortcuts", text, markdown=True)


def show_about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About decoygui",
        f"<h3>decoygui {version('decoygui')}</h3>"
        "<p>Explore and rank protein structure decoys. MIT licence.</p>"
        "<p>Built with Qt for Python (LGPL), pyqtgraph and Keras. The icons are Material Design "
        "Icons. The example is generated from wwPDB entry 1UBI.</p>",
    )
