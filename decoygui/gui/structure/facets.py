"""Drawing cartoons where there is no OpenGL: flat facets, painted from the back to the front."""

import numpy as np
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from decoygui.gui.structure.camera import Camera
from decoygui.gui.structure.scene import FOG, Scene

_LIGHT = np.array([-0.3, 0.4, 0.87])


class FacetRenderer:
    def detail(self, residues: int) -> tuple[int, int]:
        return (4 if residues <= 400 else 2 if residues <= 1500 else 1), 4

    def draw(self, scene: Scene, camera: Camera, size: QSize) -> QImage:
        facets, shades = [], []
        for mesh, colours in scene.surfaces:
            corners = camera.project(mesh.vertices, size)[mesh.quads]
            one, other = corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]
            facing = one[:, 0] * other[:, 1] < one[:, 1] * other[:, 0]
            quads = mesh.quads[facing]
            normals = mesh.normals[quads].sum(axis=1) @ camera.axes.T
            light = normals @ _LIGHT / (np.linalg.norm(normals, axis=1) + 1e-9)
            shade = colours[quads[:, 0]].astype(float)
            shade[:, :3] *= 0.5 + 0.5 * light.clip(0, 1)[:, None]
            facets.append(corners[facing])
            shades.append(shade)
        corners, shade = np.concatenate(facets), np.concatenate(shades)
        depth = -corners[:, :, 2].mean(axis=1)
        fog = FOG * ((depth - depth.min()) / (np.ptp(depth) + 1e-9))[:, None] ** 2
        shade[:, :3] += fog * (np.array(scene.background.getRgb())[:3] - shade[:, :3])

        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(scene.background)
        order = np.argsort(-depth)
        outlines = corners[order, :, :2].tolist()
        with QPainter(image) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            for outline, colour in zip(outlines, shade[order].astype(int).tolist(), strict=True):
                painter.setBrush(QColor(*colour))
                painter.drawPolygon([QPointF(*corner) for corner in outline])
        return image
