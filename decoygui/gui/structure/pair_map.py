"""A value for each pair of residues: distances, their differences, or the predicted error."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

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
            self.addItem(item)
        self.setAspectLocked()
        self.invertY()
        self.plotItem.getAxis("left").setWidth(44)

    def show_pairs(self, residues: Residues, pairs: Pairs) -> None:
        self.say("")
        self.pairs, length = pairs, len(residues)
        palette = np.vstack([pairs.scale, np.zeros((1, 4), np.uint8)])
        indices = colour_numbers(pairs.values, span=pairs.span).indices
        self.image.setImage(indices, levels=(0, 255), lut=palette)
        side = len(indices) * pairs.stride
        self.image.setRect(QRectF(0, 0, side, side))

        self._key.setImage(np.ascontiguousarray(pairs.scale[::-1, None]), autoLevels=False)
        self._key.setRect(QRectF(1.04 * length, 0, 0.05 * length, length))
        for label, value, y in zip(self._ends, pairs.span[::-1], (0, length), strict=True):
            label.setText(f"{value:g} Å".replace("-", "−"), colours().muted)
            label.setPos(1.09 * length, y)
        if self.use_residues(residues):
            self.fit()

    def fit(self) -> None:
        if self.residues is not None:
            length = len(self.residues)
            self.setRange(QRectF(0, 0, 1.35 * length, length), padding=0.01)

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
