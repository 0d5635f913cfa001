"""The main window."""

from functools import partial
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QStatusTipEvent
from PySide6.QtWidgets import (
    QApplication,
    QMainWindow,
    QMenu,
    QMessageBox,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from decoygui.gui import analysis, exporting
from decoygui.gui.dialogs import ask
from decoygui.gui.files import accept_files
from decoygui.gui.pools_panel import PoolsPanel
from decoygui.gui.projects.controller import Projects
from decoygui.gui.ranking.panel import RankingPanel
from decoygui.gui.ranking.rules import RuleDialog
from decoygui.gui.shell.banner import Banner
from decoygui.gui.shell.commands import Commands
from decoygui.gui.shell.layout import Workspace
from decoygui.gui.shell.menus import Menus
from decoygui.gui.shell.start import StartPage
from decoygui.gui.shell.status import StatusBar
from decoygui.gui.shell.toolbar import Toolbar
from decoygui.gui.theme import apply_theme
from decoygui.gui.workbench import Workbench

_ROW_ACTIONS = (
    "Flag", "Reject", "Unflag", "Write Note", "Isolate", "Copy Rows", "Export Models",
    "Use Model as Native",
)  # fmt: skip


class MainWindow(QMainWindow):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.bench = bench
        self.theme = str(bench.preferences.value("theme", "system"))
        apply_theme(self.theme)
        self.commands, self.projects = Commands(bench, self), Projects(self)
        self.workspace = Workspace(bench)
        self.menus = Menus(self)
        self.toolbar = Toolbar(bench, self.menus.actions)
        self.addToolBar(self.toolbar)
        self.status, self.banner = StatusBar(bench), Banner(bench, self.workspace)
        self.setStatusBar(self.status)
        ways = [
            self.menus.actions[name] for name in ("Open Folder", "Open Files", "Try the Example")
        ]
        self.start = StartPage(bench, ways)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.start)
        self.pages.addWidget(self.workspace)
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.banner)
        column.addWidget(self.pages, 1)
        self._has_worked = False

        # Not a turn among the panels: a shortcut must work as soon as its action makes sense.
        self._due = QTimer(self, singleShot=True, interval=0)
        self._due.timeout.connect(self._refresh)
        state = bench.state
        for signal in (
            state.selection_changed, state.visible_changed, state.marks_changed,
            bench.jobs.started, bench.jobs.ended, self.projects.changed,
        ):  # fmt: skip
            signal.connect(self._refresh_soon)
        state.pools_changed.connect(self._turn_page)
        bench.panel_wanted.connect(self._bring_forward)
        bench.jobs.published.connect(partial(analysis.show_first_order, bench))
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

        geometry = bench.preferences.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize().boundedTo(QSize(1560, 940)))
        self._turn_page()
        self._refresh()

    def _refresh_soon(self) -> None:
        self._due.start()

    def _refresh(self) -> None:
        pool = self.bench.state.pool
        names = (pool.name if pool is not None else "", self.projects.title, "decoygui")
        self.setWindowTitle(" – ".join(filter(None, names)))
        self.menus.refresh()
        self.toolbar.refresh()
        analysis.train_by_itself(self.bench)

    def _turn_page(self) -> None:
        self.status.tip.clear()
        if not self.bench.state.pools:
            self.pages.setCurrentWidget(self.start)
        else:
            self._open_workspace()

    def _open_workspace(self) -> None:
        self.pages.setCurrentWidget(self.workspace)
        if not self._has_worked:
            self._has_worked = True
            self.workspace.reset()
            self.workspace.recall(self.bench.preferences)
            table = self.ranking_panel().table
            table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            table.customContextMenuRequested.connect(self._offer_row_actions)
            table.setFocus()

    def _bring_forward(self, title: str) -> None:
        self._open_workspace()
        self.workspace.bring_forward(title)

    def focus_panel(self, title: str) -> None:
        self._bring_forward(title)
        self.workspace.slots[title].setFocus()

    def ranking_panel(self) -> RankingPanel:
        return cast(RankingPanel, self.workspace.slots["Ranking"].panel())

    def pools_panel(self) -> PoolsPanel:
        return cast(PoolsPanel, self.workspace.slots["Pools"].panel())

    def find_model(self) -> None:
        self._bring_forward("Ranking")
        self.ranking_panel().search.setFocus()
        self.ranking_panel().search.selectAll()

    def write_note(self) -> None:
        self._bring_forward("Ranking")
        self.ranking_panel().refresh()
        self.ranking_panel().table.edit_note()

    def flag_by_rule(self) -> None:
        RuleDialog(self.bench.state, self).open()

    def _offer_row_actions(self, position: QPoint) -> None:
        self.menus.refresh()
        menu = QMenu(self, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.menus.actions[name] for name in _ROW_ACTIONS])
        menu.popup(self.ranking_panel().table.viewport().mapToGlobal(position))

    def use_theme(self, theme: str) -> None:
        self.theme = theme
        self.bench.preferences.setValue("theme", theme)
        apply_theme(theme)

    def _follow_system(self) -> None:
        if self.theme == "system":
            apply_theme(self.theme)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QStatusTipEvent):
            self.status.tip.setText(event.tip())
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.commands.take(accept_files(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        exporting.finish(self.bench.lookups)
        if not (self.projects.may_drop(self.bench.state.pools) and self._may_drop_panels()):
            event.ignore()
            return
        self.bench.preferences.setValue("geometry", self.saveGeometry())
        if self._has_worked:
            self.workspace.remember(self.bench.preferences)
        self.bench.trains_by_itself = False
        for request in self.bench.requests:
            if request.topic != exporting.TOPIC:
                self.bench.cancel(request)
        exporting.finish(self.bench.jobs)

    def _may_drop_panels(self) -> bool:
        buttons = QMessageBox.StandardButton
        for title, slot in self.workspace.slots.items():
            if slot.built and (work := slot.built.unsaved()):
                self._bring_forward(title)
                text = f"{work} is not saved, and would be lost."
                if ask(self, text, buttons.Discard | buttons.Cancel) != buttons.Discard:
                    return False
        return True
