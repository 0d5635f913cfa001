"""A button that drops a small form down, where there is no room to keep it in view."""

from PySide6.QtWidgets import QMenu, QToolButton, QVBoxLayout, QWidget, QWidgetAction

from decoygui.gui.controls import tool_button


def popup_button(icon_name: str, tip: str, *parts: QWidget) -> QToolButton:
    button, page = tool_button(icon_name, tip), QWidget(autoFillBackground=True)
    layout = QVBoxLayout(page)
    for part in parts:
        layout.addWidget(part)
    menu = QMenu(button)
    action = QWidgetAction(menu)
    action.setDefaultWidget(page)
    menu.addAction(action)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button
