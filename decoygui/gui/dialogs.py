"""Questions, settings and pages of text, each in a small window of its own."""

import html
from collections.abc import Mapping
from typing import Generic

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QMessageBox,
    QPushButton,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from decoygui.gui.controls import Label
from decoygui.gui.form import Kind, SettingsForm


def without_icons(dialog: QWidget) -> None:
    """Qt's own icons on OK and Cancel do not match the rest."""
    for button in dialog.findChildren(QPushButton):
        button.setIcon(QIcon())


def ask(
    parent: QWidget,
    text: str,
    buttons: QMessageBox.StandardButton,
    words: Mapping[QMessageBox.StandardButton, str] | None = None,
) -> int:
    """The button that was pressed. `words` rename buttons."""
    question = f"<p>{html.escape(text)}</p>"
    box = QMessageBox(QMessageBox.Icon.Warning, "decoygui", question, buttons, parent)
    without_icons(box)
    for button, word in {QMessageBox.StandardButton.Discard: "Discard", **(words or {})}.items():
        if buttons & button:
            box.button(button).setText(word)
    answer = box.exec()
    box.deleteLater()
    return answer


def show_text(parent: QWidget, title: str, text: str, markdown: bool = False) -> None:
    """It does not block the main window. Plain text keeps its columns, in a fixed-width font."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page = QTextBrowser()
    page.document().setDocumentMargin(12)
    if markdown:
        page.setMarkdown(text)
    else:
        page.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        page.setPlainText(text)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.close)
    layout = QVBoxLayout(dialog)
    layout.addWidget(page)
    layout.addWidget(buttons)
    dialog.resize(760, 560 if markdown else 400)
    without_icons(dialog)
    dialog.show()


class SettingsDialog(QDialog, Generic[Kind]):
    """A bad entry keeps it open."""

    def __init__(self, parent: QWidget, title: str, text: str, settings: Kind) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(420)
        self.form = SettingsForm(settings)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (Label(text, wrap=True), self.form, buttons):
            layout.addWidget(widget)
        without_icons(self)

    def accept(self) -> None:
        if not self.form.problem.text():
            super().accept()

    def ask(self) -> Kind | None:
        """None for Cancel."""
        settings = self.form.settings if self.exec() else None
        self.deleteLater()
        return settings
