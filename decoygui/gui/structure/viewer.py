"""A widget that shows cartoons and lets the user turn them."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from decoygui.arrays import Floats
from decoygui.gui.controls import paint_hint
from decoygui.gui.eliding import shortened
from decoygui.gui.pictures import Canvas, ask_to_save_picture, picture_menu, save_picture
from decoygui.gui.structure.camera import Camera
from decoygui.gui.structure.legend import Legend, write
from decoygui.gui.structure.picture import Picture
from decoygui.gui.structure.renderers import renderer_is_ready
from decoygui.gui.structure.scene import Shape
from decoygui.gui.theme import colours

_QUICK_SECONDS = 0.02  # if smooth edges take longer, they wait until the picture is at rest
_REST_MS = 150
_SAVED_PIXELS = 2000  # along the longer side
_DEGREES_A_PIXEL = 0.5
_REACH = 12  # pixels from the pointer to a residue under it
_TURNS = {
    Qt.Key.Key_Left: (-10, 0), Qt.Key.Key_Right: (10, 0),
    Qt.Key.Key_Up: (0, -10), Qt.Key.Key_Down: (0, 10),
}  # fmt: skip
_ZOOMS = {"+": 1.2, "=": 1.2, "-": 1 / 1.2}


class StructureViewer(QWidget):
    """`name` is offered as the file's name. The camera moves only when it is told to."""

    hovered = Signal(int)  # the first shape's residue under the pointer, or -1

    def __init__(self, name: str, camera: Camera | None = None) -> None:
        super().__init__(mouseTracking=True, accessibleName=name)
        self.name = name
        self.camera = camera or Camera()
        self.picture = Picture()
        self.caption: Sequence[str] = ()
        self.shared_words: frozenset[str] = frozenset()  # what a long caption can spare
        self.legend = Legend()
        self.empty_text = ""
        self._marked: Sequence[int] = ()
        self._image: QImage | None = None
        self._smooth_is_quick = False
        self._pointer = QPointF()
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self.refine)
        self.camera.moved.connect(self._redraw)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the arrow keys to the table
        self.setMinimumSize(100, 100)

    def show_shapes(
        self, shapes: Sequence[Shape], caption: Sequence[str] = (), legend: Legend | None = None
    ) -> None:
        self.picture = Picture(shapes, self.picture)
        self.caption, self.legend, self.empty_text = caption, legend or Legend(), ""
        self._redraw()

    def say(self, text: str) -> None:
        """Show a sentence in place of a structure."""
        self.show_shapes([])
        self.empty_text = text

    def mark(self, positions: Sequence[int]) -> None:
        """Ring these residues of the first shape."""
        self._marked = positions
        self.update()

    def fit(self) -> None:
        self.frame(self.picture.points)

    def frame(self, points: Floats) -> None:
        """Fill the view with (n, 3) points."""
        if len(points):
            self.camera.frame(points, upright=self.height() > 1.2 * self.width())

    def image(self) -> QImage:
        """The picture with its caption and legend, large enough to print."""
        image = QImage(self.size() * self._print_scale, QImage.Format.Format_RGB32)
        self._draw_on(image)
        return image

    def save(self, path: Path) -> None:
        """In an SVG the text can be edited, and the shaded cartoon is an image."""
        save_picture(path, self, self._print_scale, self._draw_on)

    def ask_to_save(self) -> None:
        ask_to_save_picture(self, self.name, self.save)

    @property
    def _print_scale(self) -> float:
        return _SAVED_PIXELS / max(self.width(), self.height())

    def _draw_on(self, device: Canvas) -> None:
        size = self.size() * self._print_scale
        drawn = self.picture.draw_finely(self.camera, size) if self.picture.shapes else None
        with QPainter(device) as painter:
            painter.scale(device.width() / self.width(), device.height() / self.height())
            painter.setFont(self.font())
            self._compose(painter, drawn)

    def _redraw(self) -> None:
        self._image = None
        self._rest.stop()
        self.update()

    def _render(self, smooth: bool) -> None:
        start = time.perf_counter()
        self._image = self.picture.draw(self.camera, self.size() * self.devicePixelRatio(), smooth)
        if smooth:
            self._smooth_is_quick = time.perf_counter() - start < _QUICK_SECONDS
        else:
            self._rest.start()

    def refine(self) -> None:
        """Draw with smooth edges, however long that takes."""
        if self.picture.shapes and self.isVisible():
            self._render(smooth=True)
            self.update()

    def _compose(self, painter: QPainter, cartoon: QImage | None) -> None:
        theme, area = colours(), self.rect().adjusted(8, 6, -8, -4)
        painter.setPen(theme.muted)
        if cartoon is None:
            painter.fillRect(self.rect(), theme.base)
            return
        painter.drawImage(self.rect(), cartoon)
        self.legend.paint(painter, area)
        metrics = painter.fontMetrics()
        for index, line in enumerate(self.caption):
            painter.setPen(theme.muted if index else theme.text)
            text = shortened(line, self.shared_words, metrics, area.width())
            write(
                painter, area.left(), area.top() + metrics.ascent() + index * metrics.height(), text
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        if not renderer_is_ready():
            QTimer.singleShot(_REST_MS // 5, self, self.update)
        elif self._image is None and self.picture.shapes:
            self._render(self._smooth_is_quick)
        with QPainter(self) as painter:
            self._compose(painter, self._image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().selection), 2))
            for shape in self.picture.shapes[:1]:
                marked = [at for at in self._marked if at < len(shape.mask) and shape.mask[at]]
                for x, y, _ in self.camera.project(shape.ca[marked], self.size()):
                    painter.drawEllipse(QPointF(x, y), 7, 7)
            if self.hasFocus():
                painter.setPen(colours().accent)
                painter.drawRect(self.rect())
        if self.empty_text:
            paint_hint(self, self.empty_text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step, self._pointer = event.position() - self._pointer, event.position()
        if event.buttons() & Qt.MouseButton.MiddleButton or (event.buttons() and event.modifiers()):
            scale = self.camera.scale(self.size())
            self.camera.shift(step.x() / scale, step.y() / scale)
        elif event.buttons() & Qt.MouseButton.LeftButton:
            self.camera.turn(step.x() * _DEGREES_A_PIXEL, step.y() * _DEGREES_A_PIXEL)
        elif self.picture.shapes:
            self.hovered.emit(self._residue_at(event.position()))

    def _residue_at(self, point: QPointF) -> int:
        shape = self.picture.shapes[0]
        x, y, depth = self.camera.project(shape.ca, self.size()).T
        away = np.hypot(x - point.x(), y - point.y())
        near = np.flatnonzero(shape.mask & (away < _REACH))
        return int(near[np.argmin(away[near] - depth[near] / 2)]) if len(near) else -1

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(-1)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.camera.magnify(1.0012 ** event.angleDelta().y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _TURNS:
            self.camera.turn(*_TURNS[Qt.Key(event.key())])
        elif event.text() in _ZOOMS:
            self.camera.magnify(_ZOOMS[event.text()])
        elif event.key() == Qt.Key.Key_Home:
            self.fit()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = picture_menu(self, self.fit, self.ask_to_save)
        menu.addAction("Copy Picture", lambda: QApplication.clipboard().setImage(self.image()))
        menu.popup(event.globalPos())
