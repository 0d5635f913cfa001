"""The toolbar's choice of ranking method."""

from pathlib import Path

from PySide6.QtCore import Qt

from decoygui.columns import Better, Role
from decoygui.gui import analysis
from decoygui.gui.controls import NO_POOL, Choice, allow, tooltip
from decoygui.gui.dialogs import SettingsDialog
from decoygui.gui.files import ask_to_open
from decoygui.gui.workbench import Workbench
from decoygui.scoring.methods import METHODS

_BROWSE, _ASK_THRESHOLD = "", "auto:"


class RankBy(Choice):
    """Always shows the method behind the ranking, or the one that is on its way."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(characters=16)
        self._bench = bench
        self.setAccessibleName("Rank by")
        # After a click, the arrow keys should still step through the table.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.activated.connect(self._rank)

    def refresh(self) -> None:
        entry = self._bench.state.current
        allow(self, "" if entry else NO_POOL, "The method behind rank and score.")
        asked = any(request.topic == "rank" for request in self._bench.jobs.requests)
        if self.view().isVisible() or (asked and self.count()):
            return
        self.clear()
        for name, method in METHODS.items():
            self._add(method.title, name, method.help)
        if entry and entry.method.startswith(_ASK_THRESHOLD):
            self._add_threshold(entry.method)
        tip = "Choose the GDT_TS from which Auto calls a model near-native."
        self._add("Auto, with another threshold…", _ASK_THRESHOLD, tip)
        self.insertSeparator(self.count())
        for column in entry.inputs.columns.values() if entry else ():
            if column.is_numeric and column.role in (Role.SCORE, Role.UNKNOWN):
                if column.better is not Better.NEITHER:
                    self._add(column.name, f"column:{column.name}", column.origin)
                    continue
                for better in ("higher", "lower"):
                    method_name = f"column:{column.name}:{better}"
                    self._add(f"{column.name}, {better} first", method_name, column.origin)
        for path in dict.fromkeys(self._bench.scorers):
            self._add(Path(path).name, path, path)
        self._add("A saved scorer…", _BROWSE, "Choose a file that Fit has saved.")
        self.setCurrentIndex(max(self.findData(entry.method), 0) if entry else 0)

    def _add(self, title: str, method: str, tip: str) -> None:
        self.addItem(title, method)
        self.setItemData(self.count() - 1, tooltip(tip), Qt.ItemDataRole.ToolTipRole)

    def _add_threshold(self, method: str) -> None:
        least = method.removeprefix(_ASK_THRESHOLD)
        self._add(f"Auto, GDT_TS ≥ {least}", method, f"Near-native is a GDT_TS of {least} or more.")

    def _ask_threshold(self) -> str | None:
        from decoygui.scoring.auto import Auto

        text = "Auto calls a model near-native if it probably has this GDT_TS or more."
        chosen = SettingsDialog(self, "Near-Native Threshold", text, Auto()).ask()
        return f"{_ASK_THRESHOLD}{chosen.near_native:g}" if chosen else None

    def _rank(self) -> None:
        entry, method = self._bench.state.current, self.currentData()
        if method == _BROWSE:
            chosen = ask_to_open(
                self, "Rank by a Saved Scorer", "Scorers (*.scorer);;All files (*)"
            )
            self._bench.scorers += map(str, chosen)
            method = str(chosen[0]) if chosen else None
            self.refresh()
        elif method == _ASK_THRESHOLD:
            method = self._ask_threshold()
            self.refresh()
            if method and self.findData(method) < 0:
                self._add_threshold(method)
        if entry is not None and method:
            self.setCurrentIndex(self.findData(method))
            analysis.rank(self._bench, entry, method)
