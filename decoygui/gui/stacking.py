"""Widgets one above the other."""

from PySide6.QtWidgets import QLayout, QScrollArea, QVBoxLayout, QWidget


def stack(parent: QWidget, *parts: QWidget | QLayout) -> QVBoxLayout:
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def scrolling(*parts: QWidget) -> QScrollArea:
    """At the top of an area that scrolls if they do not fit."""
    area, widget = QScrollArea(widgetResizable=True), QWidget()
    widget.setContentsMargins(4, 0, 4, 0)
    stack(widget, *parts).addStretch()
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setWidget(widget)
    return area
