"""What the menus do, where that takes a question to the user first."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from decoygui.gui import exporting, inputs
from decoygui.gui.dialogs import SettingsDialog, ask
from decoygui.gui.files import ask_for_folder, ask_to_open, ask_to_save
from decoygui.gui.open_pool import Flag, OpenPool
from decoygui.gui.state import Rows
from decoygui.gui.workbench import Workbench

_TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.sc);;All files (*)"
_TASKS = (
    "Searches, evaluations and the ranking of several pools run on this machine, unless you give "
    "the address of a Dask scheduler, such as tcp://node1:8786. Use only one that you trust."
)
_Button = QMessageBox.StandardButton


class Commands:
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        self._bench, self._state, self._parent = bench, bench.state, parent

    def take(self, paths: Sequence[Path]) -> None:
        """Tables join the open pools, and anything else becomes new ones."""
        if paths and self._state.pools and all(map(inputs.is_table, paths)):
            for path in paths:
                inputs.join_table(self._bench, path)
        elif paths:
            inputs.open_paths(self._bench, paths)

    def open_folder(self) -> None:
        self.take(ask_for_folder(self._parent, "Open a Folder of Models"))

    def open_files(self) -> None:
        self.take(ask_to_open(self._parent, "Open Models or Archives", several=True))

    def add_folder(self) -> None:
        self._add(ask_for_folder(self._parent, "Add a Folder to This Pool"))

    def add_files(self) -> None:
        self._add(ask_to_open(self._parent, "Add Files to This Pool", several=True))

    def _add(self, paths: list[Path]) -> None:
        if paths and self._state.current is not None:
            inputs.add_files(self._bench, self._state.current, paths)

    def join_table(self) -> None:
        beside = self._state.current.paths if self._state.current else []
        for path in ask_to_open(self._parent, "Join a Table of Scores", _TABLES, True, beside):
            inputs.join_table(self._bench, path)

    def choose_native(self) -> None:
        if entry := self._state.current:
            for path in ask_to_open(
                self._parent, "Choose the Native Structure", beside=entry.paths
            ):
                inputs.set_native(self._bench, entry, path)

    def use_as_native(self, model: str | None = None) -> None:
        """This model, or the current one. It leaves the table, and its marks with it."""
        entry = self._state.current
        if entry is None or (model is None and entry.row is None):
            return
        name = model or str(entry.pool.models[entry.row])
        row = entry.pool.models == name
        if entry.flags[row].any() or (entry.notes[row] != "").any():
            text = f"As the native, {name} leaves the table, and its flag and note go with it."
            if ask(self._parent, text, _Button.Ok | _Button.Cancel) != _Button.Ok:
                return
        inputs.set_native(self._bench, entry, name)

    def export(self, rows: Rows, what: str = "ranking") -> None:
        name = next(iter(rows)).pool.name if len(rows) == 1 else "pools"
        if path := ask_to_save(self._parent, "Export", f"{name} {what}", exporting.TABLE_KINDS):
            exporting.export(self._bench, rows, path)

    def choose_tasks(self) -> None:
        """The choice lasts until the window closes: a cluster's address seldom lasts longer."""
        now = self._bench.jobs.tasks
        if tasks := SettingsDialog(self._parent, "Processes and Cluster", _TASKS, now).ask():
            for queue in self._bench.queues:
                queue.tasks = tasks

    def flag(self, flag: Flag) -> None:
        self._state.flag(self._state.selections, flag)

    def save_plot(self, preferred: QWidget) -> None:
        """The picture that has the keyboard, or else the first in `preferred`."""
        widgets: list[Any] = [QApplication.focusWidget(), *preferred.findChildren(QWidget)]
        plots = [each for each in widgets if hasattr(each, "ask_to_save") and each.isVisible()]
        if plots:
            plots[0].ask_to_save()

    def on_current(self, act: Callable[[Workbench, OpenPool], None]) -> None:
        if self._state.current is not None:
            act(self._bench, self._state.current)
