"""A button that drops a small form down, where there is no room to keep it in view."""

from PySide6.QtWidgets import QMenu, QToolButton, QVBoxLayout, QWidget

from decoygui.gui.controls import tool_button


def popup_button(icon_name: str, tip: str, *parts: QWidget, text: str = "") -> QToolButton:
    button = tool_button(icon_name, tip, text=text)
    menu = QMenu(button)
    layout = QVBoxLayout(menu)
    for part in parts:
        layout.addWidget(part)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setStyleSheet("QToolButton::menu-indicator { image: none; }")
    return button
