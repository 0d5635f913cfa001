"""The controls of one filter by range."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from decoygui.gui.controls import Label, read_number, row_of, tool_button
from decoygui.gui.filtering import Range
from decoygui.wording import number


class RangeEditor(QWidget):
    changed = Signal()
    removed = Signal()

    def __init__(self, column: str, least: float, most: float) -> None:
        super().__init__()
        self.range = Range(column)
        self.low, self.high = (QLineEdit(placeholderText=number(value)) for value in (least, most))
        self.problem = Label(tone="problem")
        for field, name in ((self.low, "lowest"), (self.high, "highest")):
            field.setMaximumWidth(80)
            field.setAccessibleName(f"{name} {column}")
            field.textChanged.connect(self._read)
        self.remove = tool_button("close", "Remove this filter", self.removed.emit)
        layout = row_of(Label(column), "from", self.low, "to", self.high, self.remove)
        layout.addWidget(self.problem, 1)
        layout.setContentsMargins(2, 0, 0, 0)
        self.setLayout(layout)

    def _read(self) -> None:
        low, high = read_number(self.low.text(), -np.inf), read_number(self.high.text(), np.inf)
        self.problem.setText("Give a number, such as 0.5." if None in (low, high) else "")
        if low is not None and high is not None:
            self.range = Range(self.range.column, low, high)
            self.changed.emit()
