"""Drawing cartoons with OpenGL, off the screen.

One context serves every viewer, and the viewers are plain widgets. An OpenGL widget would send the
whole window through OpenGL, which is slow without a graphics card, and lose its context whenever
its dock floats.
"""

from typing import Any

import numpy as np
from OpenGL import GL
from pyqtgraph.opengl import GLMeshItem, MeshData, shaders
from pyqtgraph.opengl.GLViewWidget import GLViewMixin
from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QImage, QMatrix4x4, QOffscreenSurface, QOpenGLContext
from PySide6.QtOpenGL import QOpenGLFramebufferObject

from decoygui.arrays import Floats
from decoygui.geometry.cartoon import Mesh
from decoygui.gui.structure.camera import Camera
from decoygui.gui.structure.scene import FOG, Scene

_DEPTH_MARGIN = 4.0  # angstroms

_VERTEX_SHADER = """
    uniform mat4 u_mvp;
    uniform mat3 u_normal;
    attribute vec4 a_position;
    attribute vec3 a_normal;
    attribute vec4 a_color;
    varying vec4 colour;
    varying vec3 normal;
    varying float depth;
    void main() {
        colour = a_color;
        normal = u_normal * a_normal;
        gl_Position = u_mvp * a_position;
        depth = smoothstep(-0.4, 1.0, gl_Position.z);
    }
"""
# A key light from the upper left, a fill light at the eye, a soft highlight, and darker rims that
# part one ribbon from the one behind it.
_FRAGMENT_SHADER = """
    #ifdef GL_ES
    precision mediump float;
    #endif
    uniform float fog[4];
    varying vec4 colour;
    varying vec3 normal;
    varying float depth;
    void main() {
        vec3 n = normalize(normal);
        float key = max(dot(n, vec3(-0.42, 0.57, 0.71)), 0.0);
        float light = (0.46 + 0.40 * key + 0.22 * n.z) * (0.72 + 0.28 * smoothstep(0.0, 0.4, n.z));
        float shine = 0.22 * pow(max(dot(n, vec3(-0.23, 0.31, 0.92)), 0.0), 40.0);
        vec3 lit = colour.rgb * light + shine;
        gl_FragColor = vec4(mix(lit, vec3(fog[0], fog[1], fog[2]), fog[3] * depth), colour.a);
    }
"""


class _Surface(MeshData):  # type: ignore[misc]
    """Gives pyqtgraph the cartoon's own normals, which keep a strand's edges sharp."""

    def __init__(self, mesh: Mesh, colours: Any) -> None:
        super().__init__(mesh.vertices, mesh.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))
        self._normals, self._colours = mesh.normals, colours

    def vertexNormals(self) -> Floats:
        return self._normals

    def hasVertexColor(self) -> bool:
        return True

    def vertexColors(self) -> Any:
        return self._colours


class OpenGLRenderer(GLViewMixin, QObject):  # type: ignore[misc]
    """pyqtgraph's view, with a frame buffer in place of a window."""

    def __init__(self) -> None:
        super().__init__()
        self._context = QOpenGLContext(self)
        self._surface = QOffscreenSurface(None, self)
        self._surface.create()
        self._scene: Scene | None = None
        self._view, self._projection = QMatrix4x4(), QMatrix4x4()
        programs = [shaders.VertexShader(_VERTEX_SHADER), shaders.FragmentShader(_FRAGMENT_SHADER)]
        self._shader = shaders.ShaderProgram("cartoon", programs)
        self.works = (
            self._context.create()
            and self._context.makeCurrent(self._surface)
            and self._context.format().version() >= (2, 1)
            and QOpenGLFramebufferObject.hasOpenGLFramebufferObjects()
        )

    def detail(self, residues: int) -> tuple[int, int]:
        for most, detail in [(400, (7, 8)), (900, (4, 8)), (1600, (4, 4)), (3000, (3, 4))]:
            if residues <= most:
                return detail
        return 2, 4

    def draw(self, scene: Scene, camera: Camera, size: QSize) -> QImage:
        self._context.makeCurrent(self._surface)
        buffer = QOpenGLFramebufferObject(size, QOpenGLFramebufferObject.Attachment.Depth)
        buffer.bind()
        if scene is not self._scene:
            self._load(scene)
        self._aim(camera, size, scene.points)
        self.setBackgroundColor(scene.background)
        self._shader["fog"] = [*self.opts["bgcolor"][:3], FOG]
        viewport = (0, 0, size.width(), size.height())
        GL.glViewport(*viewport)
        self.paint(region=viewport, viewport=viewport)
        return buffer.toImage()

    def _load(self, scene: Scene) -> None:
        self._scene = scene
        while len(self.items) < len(scene.surfaces):
            self.addItem(GLMeshItem(shader=self._shader))
        for index, item in enumerate(self.items):
            item.setVisible(index < len(scene.surfaces))
        for item, (mesh, colours) in zip(self.items, scene.surfaces, strict=False):
            item.setMeshData(meshdata=_Surface(mesh, colours))
            item.setGLOptions("translucent" if colours[:, 3].min() < 255 else "opaque")
            item.updateGLOptions({GL.GL_CULL_FACE: True})

    def _aim(self, camera: Camera, size: QSize, points: Floats) -> None:
        view = np.eye(4)
        view[:3, :3], view[:3, 3] = camera.axes, -camera.axes @ camera.centre
        self._view = QMatrix4x4(view.ravel().tolist())
        depths = -camera.project(points, size)[:, 2]
        x, y = np.array([size.width(), size.height()]) / 2 / camera.scale(size)
        near, far = depths.min() - _DEPTH_MARGIN, depths.max() + _DEPTH_MARGIN
        self._projection = QMatrix4x4()
        self._projection.ortho(-x, x, -y, y, near, far)

    # What pyqtgraph asks of a view.

    def viewMatrix(self) -> QMatrix4x4:
        return self._view

    def projectionMatrix(self, region: object, viewport: object) -> QMatrix4x4:
        return self._projection

    def isValid(self) -> bool:
        return True

    def update(self) -> None:
        """Viewers ask for each picture."""


def opengl_renderer() -> OpenGLRenderer | None:
    renderer = OpenGLRenderer()
    return renderer if renderer.works else None
