"""Choosing a search's grid by ticking the values to try."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from decoygui.embedding.grid import PAPER_GRID, Grid
from decoygui.embedding.settings import ACTIVATIONS, ARCHITECTURES, RECIPES, TrainSettings
from decoygui.gui.controls import Label

_OFFERED: dict[str, Sequence[Any]] = {
    "architecture": ARCHITECTURES,
    "latent": PAPER_GRID.axes["latent"],
    "encoder": ACTIVATIONS,
    "decoder": ACTIVATIONS,
    "recipe": RECIPES,
    "tying": ("tied", "untied"),
    "dropout": (0.0, 0.05, 0.1, 0.2),
}
PRESETS: dict[str, Mapping[str, Sequence[Any]]] = {
    "Architectures": {"architecture": ARCHITECTURES},
    "Latent sizes": {"latent": _OFFERED["latent"]},
    "Activations": {"encoder": ACTIVATIONS, "decoder": ACTIVATIONS},
    "The paper's": PAPER_GRID.axes,
}


class GridPicker(QWidget):
    changed = Signal()  # by the user

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, dict[Any, QCheckBox]] = {}
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for row, (name, values) in enumerate(_OFFERED.items()):
            layout.addWidget(Label(name.capitalize()), row, 0)
            self.boxes[name] = {value: QCheckBox(str(value)) for value in values}
            for column, box in enumerate(self.boxes[name].values(), 1):
                box.setAccessibleName(f"{name} {box.text()}")
                box.clicked.connect(self.changed)
                layout.addWidget(box, row, column)
        hint = Label("A setting with no tick is as in the model form.", "muted")
        layout.addWidget(hint, len(_OFFERED), 0, 1, -1)

    def tick(self, axes: Mapping[str, Sequence[Any]]) -> None:
        for name, boxes in self.boxes.items():
            for value, box in boxes.items():
                box.setChecked(value in axes.get(name, ()))

    def grid(self, form: TrainSettings) -> Grid:
        axes = {name: [value] for name, value in form.get_params().items() if name != "seed"}
        for name, boxes in self.boxes.items():
            axes[name] = [value for value, box in boxes.items() if box.isChecked()] or axes[name]
        return Grid(axes)
