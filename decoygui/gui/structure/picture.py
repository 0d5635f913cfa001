"""From shapes to a picture, doing again only what has changed."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QImage

from decoygui.geometry.cartoon import Mesh, cartoon
from decoygui.gui.structure.camera import Camera
from decoygui.gui.structure.renderers import best_renderer
from decoygui.gui.structure.scene import Scene, Shape
from decoygui.gui.theme import colours

_FINEST = (12, 16)  # steps and sides


class Picture:
    def __init__(self, shapes: Sequence[Shape] = (), previous: "Picture | None" = None) -> None:
        """The meshes of `previous` are used again for shapes that have not moved."""
        self.shapes = [shape for shape in shapes if shape.mask.any()]
        self.points = np.concatenate([np.empty((0, 3)), *(s.ca[s.mask] for s in self.shapes)])
        self._meshes: dict[object, Mesh] = previous._meshes if previous else {}
        self._scene: Scene | None = None
        self._detail: tuple[int, int] | None = None

    def draw(self, camera: Camera, size: QSize, smooth: bool) -> QImage:
        """Smooth edges come from drawing at twice the size, which takes about twice as long."""
        background = QColor(colours().base)
        if self._scene is None or self._scene.background != background:
            self._scene = self._build(background)
        image = best_renderer().draw(self._scene, camera, size * (2 if smooth else 1))
        return image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)

    def draw_finely(self, camera: Camera, size: QSize) -> QImage:
        """With as many faces as print needs, however long that takes."""
        fine = Picture(self.shapes)
        fine._detail = _FINEST
        return fine.draw(camera, size, smooth=True)

    def _build(self, background: QColor) -> Scene:
        residues = sum(len(shape.mask) for shape in self.shapes)
        detail = self._detail or best_renderer().detail(residues)
        known, self._meshes, surfaces = self._meshes, {}, []
        for shape in self.shapes:
            key = (shape.residues, shape.ca.tobytes(), shape.mask.tobytes(), detail)
            mesh = known.get(key) or cartoon(shape.residues, shape.ca, shape.mask, *detail)
            self._meshes[key] = mesh
            surfaces.append((mesh, shape.colours[mesh.positions]))
        return Scene(surfaces, self.points, background)
