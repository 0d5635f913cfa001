"""The toolbar: the commonest actions of the menus, and the choice of ranking."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar

from decoygui.gui.controls import Label, allow, menu_button
from decoygui.gui.shell.needs import Needs
from decoygui.gui.shell.rank_by import RankBy
from decoygui.gui.workbench import Workbench

_SHORT_NAMES = {
    "Open Folder": "Open",
    "Best Five, All Different": "Best Five",
    "Clear Selection": "Clear",
}


class Toolbar(QToolBar):
    def __init__(self, bench: Workbench, actions: Mapping[str, QAction]) -> None:
        super().__init__("Toolbar", movable=False)
        self._needs = Needs(bench)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(QSize(20, 20))
        self.toggleViewAction().setVisible(False)
        for name, short in _SHORT_NAMES.items():
            actions[name].setIconText(short)
        self.rank_by = RankBy(bench)
        self.export = menu_button("export-variant", "", "Export")
        exports = [each for name, each in actions.items() if name.startswith("Export")]
        self.export.menu().addActions(exports)

        self.addActions([actions["Open Folder"], actions["Train"]])
        self.addSeparator()
        self.addWidget(Label(" Rank by "))
        self.addWidget(self.rank_by)
        self.addAction(actions["Best Five, All Different"])
        self.addSeparator()
        self.addActions([actions[name] for name in ("Isolate", "Show All", "Clear Selection")])
        self.addSeparator()
        self.addActions([actions[name] for name in ("Flag", "Reject", "Flag by Rule")])
        self.addSeparator()
        self.addWidget(self.export)

    def refresh(self) -> None:
        allow(self.export, self._needs.pool(), "Write a report, a table or models.")
        self.rank_by.refresh()
