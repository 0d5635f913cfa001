"""Choosing the methods and the columns to judge."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from decoygui.columns import Better
from decoygui.gui.controls import Choice, Label, row_of, tool_button
from decoygui.gui.files import ask_to_open
from decoygui.gui.scorers.scores import score_columns
from decoygui.gui.scorers.tick_list import Entry, TickList
from decoygui.gui.stacking import stack
from decoygui.gui.workbench import Workbench
from decoygui.pool import Pool
from decoygui.scoring.methods import METHODS
from decoygui.scoring.trainable import TRAINABLE
from decoygui.wording import counted

_DIRECTIONS = {"learn": "", "higher": ":higher", "lower": ":lower"}
_DIRECTION_TIP = (
    "Which way is better. With several targets, it can be learned from the other folds."
)


class MethodPicker(QWidget):
    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._ticked: set[object] = set()
        self._directions: dict[object, str] = {}  # what the user chose for a column that has none
        self._choices: dict[object, Choice] = {}
        self.title = Label(tone="muted")
        self.list = TickList("Methods")
        self.add = tool_button(
            "file-plus-outline", "Add a scorer that Fit saved", self._ask, "Add…"
        )
        stack(self, row_of(self.title, None, self.add), self.list)
        self.list.toggled.connect(self._tick)

    @property
    def methods(self) -> list[str]:
        """As `evaluate` names them."""
        endings = {key: _DIRECTIONS[choice.currentText()] for key, choice in self._choices.items()}
        keys = (entry.key for entry in self.list.entries if entry.key in self._ticked)
        return [f"{key}{endings.get(key, '')}" for key in keys]

    def refresh(self, pools: Sequence[Pool]) -> None:
        columns = {f"column:{name}": c for name, c in score_columns(pools).items()}
        columns.pop("column:consensus", None)
        entries = [Entry(path, Path(path).name, "saved", path) for path in self._bench.scorers]
        for key, column in columns.items():
            detail = " " * 20 if column.better == Better.NEITHER else "column"  # room for a choice
            entries.append(Entry(key, column.name, detail, column.origin))
        for name, method in METHODS.items():
            if name != "consensus":  # it is always judged
                entries.append(Entry(name, method.title, "method", method.help))
        for name, method_to_train in TRAINABLE.items():
            if name not in METHODS and name != "ec":
                tip = "It is trained in each fold, on the other folds' targets."
                entries.append(Entry(name, method_to_train.title, "to train", tip))
        if entries != self.list.entries:
            self._choices = {}
        self.list.show_entries(entries, self._ticked)
        for entry, item in zip(entries, self.list.rows(), strict=True):
            if not entry.detail.strip():
                if entry.key not in self._choices:
                    self.list.setItemWidget(item, 1, self._direction_choice(entry.key))
                offered = list(_DIRECTIONS)[len(pools) < 2 :]
                self._choices[entry.key].offer(offered, self._directions.get(entry.key, ""))
        self.title.setText(counted(len(self.methods), "method"))

    def _direction_choice(self, key: object) -> Choice:
        def choose(direction: str) -> None:
            self._directions[key] = direction
            self._tick(key, True)

        choice = self._choices[key] = Choice(_DIRECTION_TIP, 2)
        choice.setFrame(False)
        choice.setFixedHeight(self.fontMetrics().height() + 4)
        choice.currentTextChanged.connect(choose)
        return choice

    def _tick(self, key: object, ticked: bool) -> None:
        self._ticked = self._ticked | {key} if ticked else self._ticked - {key}
        self.changed.emit()

    def _ask(self) -> None:
        for path in map(str, ask_to_open(self, "Add Saved Scorers", several=True)):
            if path not in self._bench.scorers:
                self._bench.scorers.append(path)
            self._tick(path, True)
