"""Looking at what a widget has drawn, and pointing at it."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent
from PySide6.QtWidgets import QApplication

from decoygui.gui.structure.viewer import StructureViewer


def pixels(widget):
    """(height, width, 3) RGB, of the widget at rest."""
    if isinstance(widget, StructureViewer):
        widget.refine()  # or its edges would be smooth only on a quick machine
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    rgba = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
    return rgba[..., :3].astype(int)


def coloured_like(rgb, colour):
    """Which pixels have the hue of `colour`, however they are lit."""

    def hues(values):
        chroma = values - values.mean(axis=-1, keepdims=True)
        return chroma / np.maximum(np.linalg.norm(chroma, axis=-1, keepdims=True), 25)

    return hues(rgb) @ hues(np.array(QColor(colour).getRgb()[:3])) > 0.995


def place(plot, x, y):
    """The pixel of a plot's viewport that shows a point."""
    return plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y)))


def hover(widget, point):
    """Qt's own test function moves the real pointer, whose events may come late or not at all."""
    none, where = Qt.MouseButton.NoButton, QPointF(point)
    event = QMouseEvent(
        QEvent.Type.MouseMove, where, widget.mapToGlobal(where), none, none,
        Qt.KeyboardModifier.NoModifier,
    )  # fmt: skip
    QApplication.sendEvent(widget, event)


def drag(qtbot, widget, start, end, **keys):
    qtbot.mousePress(widget, Qt.MouseButton.LeftButton, pos=start, **keys)
    qtbot.mouseMove(widget, end)
    qtbot.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=end, **keys)
