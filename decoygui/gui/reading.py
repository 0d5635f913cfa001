"""A page of text in a window of its own, which does not block the main one."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from decoygui.gui.controls import without_icons


def show_text(parent: QWidget, title: str, text: str, markdown: bool = False) -> None:
    """Plain text keeps its columns, in a fixed-width font."""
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
