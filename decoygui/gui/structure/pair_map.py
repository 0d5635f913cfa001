"""A value for each pair of residues: distances, their differences, or the predicted error."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QResizeEvent

from decoygui.arrays import Bytes, Floats
from decoygui.geometry.overlay import distance_map
from decoygui.gui.colouring import colour_map, colour_numbers
from decoygui.gui.structure.residue_plot import ResiduePlot
from decoygui.gui.structure.scene import Shape
from decoygui.gui.theme import colours
from decoygui.residues import Residues

_MOST_CELLS = 400  # along a side; a longer chain is sampled, as the screen would sample it
_FAR = 30  # angstroms, where the scales of distances and errors end
_DIFFERENT = 10
_AXES = (42, 20)  # pixels for the left axis and the bottom one
_KEY_WIDTH = 64
# Sure pairs are dark green, as in the AlphaFold database.
_GREENS = np.linspace([0, 68, 27, 255], [240, 250, 238, 255], 255).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Pairs:
    name: str
    values: Floats  # (cells, cells) angstroms for every `stride`-th residue; NaN where absent
    stride: int
    span: tuple[float, float]
    scale: Bytes  # (255, 4) RGBA from low to high


def distances(shape: Shape) -> Pairs:
    stride = _stride(len(shape.ca))
    values = distance_map(shape.ca[::stride], shape.mask[::stride])
    return Pairs("distance", values, stride, (0, _FAR), colour_map("Viridis", 255)[::-1])


def differences(shape: Shape, reference: Shape) -> Pairs:
    """Red pairs are further apart in `shape` than in the reference, and blue ones nearer."""
    own = distances(shape)
    values, span = own.values - distances(reference).values, (-_DIFFERENT, _DIFFERENT)
    return Pairs("difference", values, own.stride, span, colour_map("Blue-red", 255))


def aligned_errors(pae: Floats) -> Pairs:
    stride = _stride(len(pae))
    return Pairs("PAE", pae[::stride, ::stride], stride, (0, _FAR), _GREENS)


def _stride(residues: int) -> int:
    return -(-residues // _MOST_CELLS)


class PairMap(ResiduePlot):
    def __init__(self, name: str) -> None:
        super().__init__(name, ("bottom", "left"))
        self.pairs: Pairs | None = None
        self._key = pg.ImageItem(axisOrder="row-major")
        self._ends = [pg.TextItem(anchor=(0, side)) for side in (0.15, 0.85)]
        for item in (self._key, *self._ends):
            item.setParentItem(self.plotItem)
        self.plotItem.vb.geometryChanged.connect(self._place_key)
        self.plotItem.getAxis("bottom").setHeight(_AXES[1])
        self.invertY()
        self.plotItem.getAxis("left").setWidth(_AXES[0])

    def show_pairs(self, residues: Residues, pairs: Pairs) -> None:
        self.say("")
        self.pairs = pairs
        palette = np.vstack([pairs.scale, np.zeros((1, 4), np.uint8)])
        indices = colour_numbers(pairs.values, span=pairs.span).indices
        self.image.setImage(indices, levels=(0, 255), lut=palette)
        side = len(indices) * pairs.stride
        self.image.setRect(QRectF(0, 0, side, side))

        self._key.setImage(np.ascontiguousarray(pairs.scale[::-1, None]), autoLevels=False)
        self._place_key()
        for label, value in zip(self._ends, pairs.span[::-1], strict=True):
            label.setText(f"{value:g} Å".replace("-", "−"), colours().muted)
        if self.use_residues(residues):
            self.fit()

    def fit(self) -> None:
        if self.residues is not None:
            length = len(self.residues)
            self.setLimits(xMin=0, xMax=length, yMin=0, yMax=length)
            self.setRange(QRectF(0, 0, length, length), padding=0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Margins keep the map square, with its axes against it and its key beside it."""
        super().resizeEvent(event)
        if "pairs" in vars(self):
            width, height = self.width() - _AXES[0] - _KEY_WIDTH, self.height() - _AXES[1] - 10
            side = max(min(width, height), 1)
            x, y = (width - side) / 2, (height - side) / 2
            self.plotItem.layout.setContentsMargins(x, y + 8, x + _KEY_WIDTH, y + 2)

    def _place_key(self) -> None:
        if self.pairs is not None:
            area = self.plotItem.vb.geometry()
            self._key.setRect(QRectF(area.right() + 8, area.top(), 8, area.height()))
            for label, y in zip(self._ends, (area.top(), area.bottom()), strict=True):
                label.setPos(area.right() + 16, y)

    def read(self, point: QPointF) -> tuple[list[int], str]:
        assert self.pairs is not None and self.residues is not None
        pairs = self.pairs
        row, column = (
            min(int(at / pairs.stride), len(pairs.values) - 1) for at in (point.y(), point.x())
        )
        positions = [row * pairs.stride, column * pairs.stride]
        value = pairs.values[row, column]
        fact = f"{pairs.name} {value:.1f} Å" if np.isfinite(value) else "absent"
        return positions, f"{' to '.join(map(self.residues.label, positions))}, {fact}"
