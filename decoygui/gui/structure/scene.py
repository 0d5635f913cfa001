"""What a viewer shows, and what it asks of whatever draws it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QImage

from decoygui.arrays import Bools, Bytes, Floats
from decoygui.geometry.cartoon import Mesh
from decoygui.gui.structure.camera import Camera
from decoygui.residues import Residues

FOG = 0.45  # how far the back of a structure fades into the background


@dataclass(frozen=True, eq=False)
class Shape:
    """One model, already superposed."""

    residues: Residues
    ca: Floats  # (residues, 3) angstroms
    mask: Bools  # (residues,)
    colours: Bytes  # (residues, 4) RGBA; shapes that can be seen through come last


@dataclass(frozen=True, eq=False)
class Scene:
    surfaces: Sequence[tuple[Mesh, Bytes]]  # each with its (vertices, 4) colours
    points: Floats  # (n, 3) C-alphas, whose depths say where the fog starts and ends
    background: QColor


class Renderer(Protocol):
    def detail(self, residues: int) -> tuple[int, int]:
        """The cartoon's steps and sides that can be drawn quickly for this many residues."""

    def draw(self, scene: Scene, camera: Camera, size: QSize) -> QImage:
        """A picture of `size` pixels, with jagged edges."""
