"""Flagging by rule."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QRadioButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from decoygui.arrays import Ints
from decoygui.gui.controls import Choice, Label, allow, read_number, row_of
from decoygui.gui.dialogs import without_icons
from decoygui.gui.filtering import Range
from decoygui.gui.open_pool import Flag, OpenPool
from decoygui.gui.ranking.sheet import Sheet
from decoygui.gui.state import Rows, State
from decoygui.wording import counted


class RuleDialog(QDialog):
    """A rule looks at the models in view that are not rejected, in each pool of the table."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Flag by Rule")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._state = state
        sheet = Sheet(state.listed)
        self.top = QRadioButton("The top")
        self.count = QSpinBox(minimum=1, maximum=10_000_000, value=5)
        self.beyond = QRadioButton("Those with")
        self.column, self.side, self.threshold = Choice(), Choice(characters=7), QLineEdit()
        self.column.offer(filter(sheet.is_numeric, sheet.names), "score")
        self.side.offer(["at least", "at most"])
        self.threshold.setPlaceholderText("a number")
        self.per_cluster = QRadioButton("The best of each cluster")
        allow(self.per_cluster, "" if "cluster" in sheet.columns else "There are no clusters yet.")
        self.summary = Label(tone="muted")
        self.top.setChecked(True)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.flag_button = buttons.addButton("Flag", QDialogButtonBox.ButtonRole.AcceptRole)
        self.reject_button = buttons.addButton("Reject", QDialogButtonBox.ButtonRole.AcceptRole)
        self.flag_button.clicked.connect(lambda: self._apply(Flag.FLAGGED))
        self.reject_button.clicked.connect(lambda: self._apply(Flag.REJECTED))
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        each_pool = "by rank, in each pool" if len(state.listed) > 1 else "by rank"
        layout.addLayout(row_of(self.top, self.count, Label(each_pool), None))
        layout.addLayout(row_of(self.beyond, self.column, self.side, self.threshold))
        for widget in (self.per_cluster, self.summary, buttons):
            layout.addWidget(widget)

        for signal in (self.column.activated, self.side.activated, self.threshold.textChanged):
            signal.connect(self.beyond.click)
        self.count.valueChanged.connect(self.top.click)
        for rule in (self.top, self.beyond, self.per_cluster):
            rule.clicked.connect(self._count_matches)
        without_icons(self)
        self._count_matches()

    def _matches(self) -> Rows:
        return {entry: self._matches_in(entry) for entry in self._state.listed}

    def _matches_in(self, entry: OpenPool) -> Ints:
        pool, rows = entry.pool, np.flatnonzero(entry.visible & (entry.flags != Flag.REJECTED))
        if self.beyond.isChecked():
            name, value = self.column.currentText(), read_number(self.threshold.text(), np.nan)
            if value is None:
                return rows[:0]
            wanted = Range(name, high=value) if self.side.currentIndex() else Range(name, low=value)
            return rows[wanted.passes(entry)[rows]]
        if "rank" not in pool.columns:
            return rows[:0]
        rows = rows[np.argsort(pool["rank"][rows])]
        if self.top.isChecked():
            return rows[: self.count.value()]
        if "cluster" not in pool.columns:
            return rows[:0]
        return rows[np.unique(pool["cluster"][rows], return_index=True)[1]]

    def _count_matches(self) -> None:
        count = sum(map(len, self._matches().values()))
        self.summary.setText(
            f"That is {counted(count, 'model')} of those in view and not rejected."
        )
        for button in (self.flag_button, self.reject_button):
            allow(button, "" if count else "No model meets the rule.")

    def _apply(self, flag: Flag) -> None:
        self._state.flag(self._matches(), flag)
        self.accept()
