"""The main window."""

from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QStatusTipEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QStackedWidget, QVBoxLayout, QWidget

from decoygui.gui import analysis
from decoygui.gui.job_queue import Request, Status
from decoygui.gui.pools_panel import PoolsPanel
from decoygui.gui.projects.controller import Projects
from decoygui.gui.ranking.panel import RankingPanel
from decoygui.gui.ranking.rules import RuleDialog
from decoygui.gui.shell.commands import Commands
from decoygui.gui.shell.layout import Workspace
from decoygui.gui.shell.menus import Menus
from decoygui.gui.shell.start import StartPage
from decoygui.gui.shell.status import Banner, StatusBar
from decoygui.gui.theme import apply_theme
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Notice

_NOTICES_SHOWN = ("open", "add", "join", "native", "rank", "save project")  # others: the log
_ROW_ACTIONS = (
    "Flag",
    "Reject",
    "Unflag",
    "Write Note",
    "Isolate",
    "Copy Rows",
    "Export Models",
)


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
        self.status, self.banner = StatusBar(bench), Banner()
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
        for queue in (bench.jobs, bench.lookups):
            queue.published.connect(self._show_notice)
            queue.ended.connect(self._show_outcome)
            queue.started.connect(self._clear_banner)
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
        menu.addActions(
            [self.menus.actions[name] for name in (*_ROW_ACTIONS, "Use Model as Native")]
        )
        menu.popup(self.ranking_panel().table.viewport().mapToGlobal(position))

    def use_theme(self, theme: str) -> None:
        self.theme = theme
        self.bench.preferences.setValue("theme", theme)
        apply_theme(theme)

    def _follow_system(self) -> None:
        if self.theme == "system":
            apply_theme(self.theme)

    def _clear_banner(self, request: Request) -> None:
        self.banner.clear(None if request.topic == "open" else request.topic)

    def _show_notice(self, request: Request, event: object) -> None:
        if isinstance(event, Notice) and request.topic in _NOTICES_SHOWN:
            self.banner.say(event.text, "warning", request.topic)

    def _show_outcome(self, request: Request) -> None:
        if request.status is Status.FAILED and not self.workspace.shows(request.topic):
            self.banner.say(f"{request.title} failed. {request.problem}", "problem", request.topic)
        elif request.status is Status.DONE and request.topic in ("export", "save project"):
            self.status.tip.setText(f"{request.title} is done.")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QStatusTipEvent):
            self.status.tip.setText(event.tip())
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source delete it
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        urls = event.mimeData().urls()
        self.commands.take([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        self.bench.finish_exports()
        if not self.projects.may_drop(self.bench.state.pools):
            event.ignore()
            return
        self.bench.preferences.setValue("geometry", self.saveGeometry())
        if self._has_worked:
            self.workspace.remember(self.bench.preferences)
        self.bench.trains_by_itself = False
        self.bench.jobs.cancel_all()
