"""Widgets one above the other, or side by side."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QVBoxLayout, QWidget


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


def side_by_side(shares: Mapping[QWidget, int], upright: bool = False) -> QSplitter:
    """With borders that can be dragged. Each widget starts with its share of the room."""
    splitter = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    for part in shares:
        splitter.addWidget(part)
    splitter.setSizes([1000 * share for share in shares.values()])
    return splitter
