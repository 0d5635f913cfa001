"""Playing a walk in 3D."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from decoygui.amino_acids import CA
from decoygui.gui.controls import Label, row_of, tool_button
from decoygui.gui.stacking import stack
from decoygui.gui.structure.scene import Shape
from decoygui.gui.structure.schemes import by_position
from decoygui.gui.structure.viewer import StructureViewer
from decoygui.gui.theme import icon

if TYPE_CHECKING:
    from decoygui.workflows.walks import Walk

_SMOOTH_MS, _HOP_MS = 80, 350  # real decoys differ too much to follow at the pace of a film


class Player(QWidget):
    """It plays to and fro, so that there is no jump from the last frame to the first."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.walk: Walk | None = None
        self.viewer = StructureViewer("walk")
        self.play = tool_button("play", "Play or pause")
        self.play.setCheckable(True)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName("Frame")
        self.counter = Label(tone="muted")
        self._timer = QTimer(self)
        self._direction = 1
        self._timer.timeout.connect(self._step)
        self.play.toggled.connect(self._set_playing)
        self.slider.valueChanged.connect(self._draw)

        self.controls = row_of(self.play, self.slider, self.counter)
        stack(self, self.viewer, self.controls).setStretch(0, 1)

    def show_walk(self, walk: "Walk") -> None:
        self._load(walk)
        self._timer.setInterval(_SMOOTH_MS if walk.rows is None else _HOP_MS)
        self.viewer.frame(walk.atoms[:, :, CA][walk.mask])

    def say(self, text: str) -> None:
        """Show a sentence in place of a walk."""
        self._load(None)
        self.viewer.say(text)

    def _load(self, walk: "Walk | None") -> None:
        frames = len(walk) if walk else 0
        self.walk = None  # the slider may move while its range changes
        self.slider.setMaximum(max(frames - 1, 0))
        self.walk = walk
        for control in (self.play, self.slider):
            control.setEnabled(frames > 1)
        if frames < 2:
            self.play.setChecked(False)
        self.counter.setText("")
        self.counter.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"{frames} / {frames} "))
        self._draw()

    def _draw(self) -> None:
        if (walk := self.walk) is not None:
            frame = self.slider.value()
            colours, legend = by_position(walk.residues)
            ca = np.nan_to_num(walk.atoms[frame, :, CA])
            shape = Shape(walk.residues, ca, walk.mask[frame], colours)
            self.viewer.show_shapes([shape], [walk.names[frame], walk.title], legend)
            self.counter.setText(f"{frame + 1} / {len(walk)}")
        self.moved.emit()

    def _set_playing(self, playing: bool) -> None:
        self.play.setIcon(icon("pause" if playing else "play"))
        if playing:
            self._timer.start()
        else:
            self._timer.stop()

    def _step(self) -> None:
        if not 0 <= self.slider.value() + self._direction <= self.slider.maximum():
            self._direction *= -1
        self.slider.setValue(self.slider.value() + self._direction)

    def hideEvent(self, event: QHideEvent) -> None:
        self.play.setChecked(False)
