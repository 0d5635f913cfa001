"""A plot whose axes count residues as their authors numbered them."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Signal
from PySide6.QtGui import QMouseEvent

from decoygui.gui.plot import Plot
from decoygui.gui.theme import colours
from decoygui.residues import Residues

_TICK_PIXELS = {"bottom": 36, "left": 24}  # between two labels, at least
_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


class ResidueAxis(pg.AxisItem):  # type: ignore[misc]
    """The residue at position i lies between i and i + 1."""

    residues: Residues | None = None

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, Any]]:
        if self.residues is None or not pixels:
            return []
        room = _TICK_PIXELS[self.orientation] * abs(high - low) / pixels
        step = next((step for step in _STEPS if step >= room), _STEPS[-1])
        starts = [span.start for span in self.residues.chain_spans()]
        ticks = starts if len(starts) > 1 else []
        for position in np.flatnonzero(self.residues.numbers % step == 0).tolist():
            if all(abs(position - other) >= room for other in ticks):
                ticks.append(position)
        return [(step, [position + 0.5 for position in ticks])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        assert self.residues is not None
        chains, numbers = self.residues.chains, self.residues.numbers
        return [
            f"{chains[at]}:{numbers[at]}" if chains[at] != chains[at - 1] else str(numbers[at])
            for at in map(int, values)
        ]


class ResiduePlot(Plot):
    hovered = Signal(list, str)  # the residues under the pointer, and what is known of them

    def __init__(self, name: str, sides: tuple[str, ...]) -> None:
        super().__init__(name)
        self.residues: Residues | None = None
        self._axes = {side: ResidueAxis(side, maxTickLength=3) for side in sides}
        self._borders: list[pg.InfiniteLine] = []
        self.plotItem.setAxisItems(self._axes)
        self.image = pg.ImageItem(axisOrder="row-major")
        self.addItem(self.image)
        self.restyle()

    def use_residues(self, residues: Residues) -> bool:
        """Number the axes and rule off the chains. Returns whether that changed anything."""
        if residues is self.residues:
            return False
        self.residues = residues
        for line in self._borders:
            self.removeItem(line)
        self._borders = [
            pg.InfiniteLine(span.start, 90 if side == "bottom" else 0, colours().muted)
            for span in residues.chain_spans()[1:]
            for side in self._axes
        ]
        for line in self._borders:
            self.addItem(line)
        for axis in self._axes.values():
            axis.residues, axis.picture = residues, None
        return True

    def read(self, point: QPointF) -> tuple[list[int], str]:
        """What `hovered` says of a point in the plot's own coordinates."""
        raise NotImplementedError

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
        over = not self.empty_text and self.image.contains(self.image.mapFromView(point))
        self.hovered.emit(*(self.read(point) if over else ([], "")))

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit([], "")
