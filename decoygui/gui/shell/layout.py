"""Which panels there are, and where they go. To add one, name it in a table below."""

import pkgutil
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSplitter, QTabWidget, QVBoxLayout, QWidget
from shiboken6 import isValid

from decoygui.gui.controls import Label, row_of, tool_button
from decoygui.gui.panel import Panel
from decoygui.gui.workbench import Workbench

UPPER = {
    "Landscape": "landscape.panel:LandscapePanel",
    "Errors": "errors.panel:ErrorsPanel",
    "Training": "model.training:TrainingPanel",
    "Scores": "scores:ScoresPanel",
    "Search": "model.search:SearchPanel",
    "Fit": "scorers.fit_panel:FitPanel",
    "Evaluate": "scorers.evaluate_panel:EvaluatePanel",
}
LOWER = {
    "Ranking": "ranking.panel:RankingPanel",
    "Why": "why:WhyPanel",
    "Clusters": "clusters:ClustersPanel",
    "Neighbours": "neighbours:NeighboursPanel",
    "Jobs": "jobs_panel:JobsPanel",
    "Log": "log_panel:LogPanel",
}
LEFT = {"Pools": "pools_panel:PoolsPanel", "Model": "model.form:ModelForm"}
RIGHT = {"Structure": "structure.panel:StructurePanel", "Walk": "model.walk:WalkPanel"}

_VERSION = 1  # of the saved layout; raise it when the docks change


class Slot(QWidget):
    """Holds a panel's place. The panel is imported and built when it is first seen."""

    def __init__(self, bench: Workbench, maker: str) -> None:
        super().__init__()
        self._bench, self._maker = bench, maker
        self.built: Panel | None = None
        self._box = QVBoxLayout(self)
        self._box.setContentsMargins(0, 0, 0, 0)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or a dock would shrink while its tabs change
        self.setSizePolicy(policy)

    def panel(self) -> Panel:
        if self.built is None:
            self.built = pkgutil.resolve_name(f"decoygui.gui.{self._maker}")(self._bench)
            self._box.addWidget(self.built)
            self.setFocusProxy(self.built)
        return self.built

    def showEvent(self, event: QShowEvent) -> None:
        if self.built is None:
            self._bench.turns.ask(self._build_if_seen)

    def _build_if_seen(self) -> None:
        if isValid(self) and self.isVisible():
            self.panel()


def _title_bar(dock: QDockWidget) -> QWidget:
    """Qt's own buttons cannot be seen in the dark theme."""
    title = Label(dock.windowTitle())
    font = title.font()
    font.setBold(True)
    title.setFont(font)
    buttons = [
        tool_button(
            "dock-window", "Float or dock", lambda: dock.setFloating(not dock.isFloating())
        ),
        tool_button("close", "Hide. The View menu brings it back.", dock.close),
    ]
    for button in buttons:
        button.setIconSize(QSize(12, 12))
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    bar, layout = QWidget(), row_of(title, None, *buttons)
    layout.setContentsMargins(6, 2, 4, 0)
    bar.setLayout(layout)
    return bar


class Workspace(QMainWindow):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(flags=Qt.WindowType.Widget)
        self.slots = {
            title: Slot(bench, maker) for title, maker in (UPPER | LOWER | LEFT | RIGHT).items()
        }
        self.upper_tabs, self.lower_tabs = (
            QTabWidget(documentMode=True),
            QTabWidget(documentMode=True),
        )
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for tabs, titles in ((self.upper_tabs, UPPER), (self.lower_tabs, LOWER)):
            for title in titles:
                tabs.addTab(self.slots[title], title)
            self._splitter.addWidget(tabs)
        self.setCentralWidget(self._splitter)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self.docks = {title: QDockWidget(title, self) for title in LEFT | RIGHT}
        for title, dock in self.docks.items():
            dock.setObjectName(title)
            dock.setTitleBarWidget(_title_bar(dock))
            dock.setWidget(self.slots[title])
            # Behind another's tab, a dock is only moved off the screen.
            dock.visibilityChanged.connect(self.slots[title].setVisible)
        self.reset()

    def build_ahead(self) -> None:
        """Build the panels that a first drop shows, one at a time, so that it need not pause."""
        for title in ("Ranking", "Landscape", "Pools", "Model", "Structure"):
            if self.slots[title].built is None:
                self.slots[title].panel()
                QTimer.singleShot(30, self, self.build_ahead)
                return
        if not self.isVisible():
            self.grab()  # the first painting loads fonts and icons

    def reset(self) -> None:
        docks, area = self.docks, Qt.DockWidgetArea
        for title, dock in docks.items():
            dock.setFloating(False)
            side = area.LeftDockWidgetArea if title in LEFT else area.RightDockWidgetArea
            self.addDockWidget(side, dock, Qt.Orientation.Vertical)
            dock.show()
        self.tabifyDockWidget(docks["Structure"], docks["Walk"])
        docks["Structure"].raise_()
        widths = [245 if title in LEFT else 360 for title in docks]
        self.resizeDocks(list(docks.values()), widths, Qt.Orientation.Horizontal)
        self.resizeDocks([docks["Pools"], docks["Model"]], [290, 360], Qt.Orientation.Vertical)
        self._splitter.setSizes([3000, 2000])
        self.upper_tabs.setCurrentIndex(0)
        self.lower_tabs.setCurrentIndex(0)

    def bring_forward(self, title: str) -> Panel:
        slot = self.slots[title]
        if title in self.docks:
            self.docks[title].show()
            self.docks[title].raise_()
        else:
            (self.upper_tabs if title in UPPER else self.lower_tabs).setCurrentWidget(slot)
        return slot.panel()

    def shows(self, topic: str) -> bool:
        """Whether a panel in view will report the problems of this topic."""
        panels = (slot.built for slot in self.slots.values() if slot.built is not None)
        return any(topic in each.topics and not each.visibleRegion().isEmpty() for each in panels)

    def view(self) -> dict[str, Any]:
        """The tabs in front and the panels' views. Docks depend on the screen, so they stay out."""
        tabs = [each.tabText(each.currentIndex()) for each in (self.upper_tabs, self.lower_tabs)]
        views = {title: slot.built.view() for title, slot in self.slots.items() if slot.built}
        return {"tabs": tabs, **{title: view for title, view in views.items() if view}}

    def show_view(self, view: dict[str, Any]) -> None:
        for title, slot in self.slots.items():
            if title in view:
                slot.panel().show_view(view[title])
            if title in view.get("tabs", ()):
                self.bring_forward(title)

    def remember(self, preferences: QSettings) -> None:
        preferences.setValue("docks", self.saveState(_VERSION))
        preferences.setValue("splitter", self._splitter.saveState())

    def recall(self, preferences: QSettings) -> None:
        docks, splitter = preferences.value("docks"), preferences.value("splitter")
        if isinstance(docks, QByteArray) and self.restoreState(docks, _VERSION):
            self._splitter.restoreState(splitter)
