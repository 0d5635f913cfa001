"""Asking for files, and taking dropped ones.

A dialog starts in the folder of the last one, or `beside` some inputs.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from decoygui.gui.dialogs import without_icons
from decoygui.gui.theme import icon

_ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


def ask_to_open(
    parent: QWidget, title: str, kinds: str = "", several: bool = False, beside: Sequence[Path] = ()
) -> list[Path]:
    """`kinds` is like ``Tables (*.csv *.tsv);;All files (*)``. Cancel gives an empty list."""
    dialog = QFileDialog(parent, title, filter=kinds)
    for path in beside[:1]:
        dialog.setDirectory(str(path if path.is_dir() else path.parent))
    dialog.setFileMode(dialog.FileMode.ExistingFiles if several else dialog.FileMode.ExistingFile)
    return _ask(dialog)


def ask_for_folder(parent: QWidget, title: str) -> list[Path]:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(dialog.FileMode.Directory)
    return _ask(dialog)


def ask_to_save(parent: QWidget | None, title: str, name: str, kinds: str) -> Path | None:
    """A name typed with no ending gets that of the chosen kind."""
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAcceptMode(dialog.AcceptMode.AcceptSave)

    def follow(kind: str) -> None:
        dialog.setDefaultSuffix("".join(re.findall(r"\*\.(\w+)", kind)[:1]))

    follow(kinds)
    dialog.filterSelected.connect(follow)
    endings = tuple(re.findall(r"\*(\.\w+)", kinds))
    # A dot in a pool's name would pass for the start of an ending.
    dialog.selectFile(re.sub(r"[^\w.-]+" if name.endswith(endings) else r"[^\w-]+", "_", name))
    return next(iter(_ask(dialog)), None)


def accept_files(event: QDropEvent) -> list[Path]:
    """Those that a drag or a drop brings. It is accepted if there are any."""
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source delete them
    event.setAccepted(bool(paths))
    return paths


def _ask(dialog: QFileDialog) -> list[Path]:
    without_icons(dialog)
    for button in dialog.findChildren(QToolButton):  # Qt's own cannot be seen in the dark theme
        if picture := _ARROWS.get(button.objectName()):
            button.setIcon(icon(picture))
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    return paths
