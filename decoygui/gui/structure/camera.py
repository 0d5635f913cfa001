"""Where a structure is seen from."""

import numpy as np
from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QQuaternion, QVector3D

from decoygui.arrays import Floats

_FILL = (0.49, 0.42)  # of the width and the height, to each side; the rest is for text
_MARGIN = 2.5  # angstroms around the C-alphas, for the ribbons
_ZOOM_LIMITS = (0.1, 30.0)


class Camera(QObject):
    """An orthographic view. It moves only when told to, and viewers can share one."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.centre: Floats = np.zeros(3)
        self.axes: Floats = np.eye(3)  # rows: right, up and towards the eye
        self.extent: Floats = np.ones(2)  # half the width and height that fit at no zoom, angstroms
        self.zoom = 1.0

    def frame(self, points: Floats, upright: bool = False) -> None:
        """Show the broad side of (n, 3) points, their long axis level unless `upright`."""
        offsets = points - points.mean(axis=0)
        _, middle, longest = np.linalg.eigh(offsets.T @ offsets)[1].T
        right, up = (middle, longest) if upright else (longest, middle)
        self.axes = np.array([right, up, np.cross(right, up)], float)
        seen = points @ self.axes.T
        self.centre = (seen.min(axis=0) + seen.max(axis=0)) / 2 @ self.axes
        self.extent = np.ptp(seen, axis=0)[:2] / 2 + _MARGIN
        self.zoom = 1.0
        self.moved.emit()

    def scale(self, size: QSize) -> float:
        """Pixels for an angstrom."""
        return float(
            self.zoom * np.min(np.array([size.width(), size.height()]) * _FILL / self.extent)
        )

    def project(self, points: Floats, size: QSize) -> Floats:
        """(n, 3): x and y in pixels from the top left, and angstroms towards the eye."""
        scale = self.scale(size)
        seen = (points - self.centre) @ self.axes.T
        return np.asarray(seen * [scale, -scale, 1] + [size.width() / 2, size.height() / 2, 0])

    def turn(self, right: float, down: float) -> None:
        """Roll the structure's near side, by degrees."""
        axis = QVector3D(down, right, 0)
        rotation = QQuaternion.fromAxisAndAngle(axis, axis.length()).toRotationMatrix()
        self.axes = np.reshape(rotation.data(), (3, 3)).T @ self.axes
        self.moved.emit()

    def shift(self, right: float, down: float) -> None:
        """Move the structure, by angstroms."""
        self.centre = self.centre - right * self.axes[0] + down * self.axes[1]
        self.moved.emit()

    def magnify(self, factor: float) -> None:
        self.zoom = float(np.clip(self.zoom * factor, *_ZOOM_LIMITS))
        self.moved.emit()
