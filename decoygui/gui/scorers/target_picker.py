"""Choosing the targets to train or judge on."""

from collections.abc import Hashable

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from decoygui.gui.controls import Label, allow, row_of, tool_button, tooltip
from decoygui.gui.files import accept_files, ask_for_folder
from decoygui.gui.scorers.targets import Targets, has_answers
from decoygui.gui.scorers.tick_list import Entry, TickList
from decoygui.gui.stacking import stack
from decoygui.gui.workbench import Workbench
from decoygui.pool import Pool
from decoygui.wording import counted

_FOLDER = "a folder with decoys and a native or a table of labels, or a folder of such folders"
_SKIPPED_SHOWN = 12


class TargetPicker(QWidget):
    """Its panel calls `refresh` whenever `targets` has changed."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(acceptDrops=True)
        self.targets = Targets.of(bench)
        self.title = Label(tone="muted")
        self.list = TickList(
            "Targets", f"Open a pool and give it a native, or drop here {_FOLDER}."
        )
        self.add = tool_button("folder-plus-outline", f"Add {_FOLDER}", self._ask, "Add…")
        self.all = tool_button("check-all", "Tick all, or none", self._tick_all)
        self.clear = tool_button("close", "Remove the added folders", self.targets.clear)
        self.skipped = Label(tone="warning", wrap=True)

        header = row_of(self.title, None, self.add, self.all, self.clear)
        stack(self, header, self.list, self.skipped)
        self.list.toggled.connect(self._tick)

    def refresh(self) -> None:
        pools, chosen, skipped = self.targets.pools, self.targets.chosen, self.targets.skipped
        self.list.show_entries([_entry(*each) for each in pools.items()], chosen)
        self.title.setText(counted(len(chosen), "target"))
        allow(
            self.clear,
            "" if self.targets.folders else "No folder has been added.",
            "Remove the added folders",
        )
        self.skipped.say(f"{len(skipped):,} skipped; point here to see why" if skipped else "")
        reasons = (f"{each.source}: {each.reason}" for each in skipped[:_SKIPPED_SHOWN])
        self.skipped.setToolTip(tooltip("\n".join(reasons)))

    def _tick(self, key: Hashable, ticked: bool) -> None:
        self.targets.tick([key], ticked)

    def _tick_all(self) -> None:
        usable = [entry.key for entry in self.list.entries if entry.usable]
        self.targets.tick(usable, len(self.targets.chosen) < len(usable))

    def _ask(self) -> None:
        for folder in ask_for_folder(self, "Add Targets"):
            self.targets.add(folder)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        for path in accept_files(event):
            self.targets.add(path)


def _entry(key: Hashable, pool: Pool) -> Entry:
    if not has_answers(pool):
        why = "Give it a native, or a table with a gdt_ts column, from the Pool menu."
        return Entry(key, pool.name, "no native", why, usable=False)
    source = f"the native {pool.native.name}" if pool.native else "a table"
    return Entry(key, pool.name, counted(len(pool), "model"), f"Its labels come from {source}.")
