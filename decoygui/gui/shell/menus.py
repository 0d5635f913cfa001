"""Every action, with its shortcut, its place in the menus, and the reason when it is disabled."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from decoygui.gui import analysis, exporting, inputs
from decoygui.gui.controls import allow, menu_text
from decoygui.gui.export_dialog import ExportDialog
from decoygui.gui.open_pool import Flag
from decoygui.gui.shell import help as help_pages
from decoygui.gui.shell.layout import LOWER, UPPER
from decoygui.gui.shell.needs import Needs
from decoygui.gui.theme import THEMES, icon

if TYPE_CHECKING:
    from decoygui.gui.shell.window import MainWindow

Need = Callable[[], str]  # gives the reason why an action cannot be used, or ""

_Keys = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._bench, self._state = window, window.bench, window.bench.state
        self.actions: dict[str, QAction] = {}  # by their text, without the dots
        self._watched: list[tuple[QAction, Need, str]] = []
        self._needs = Needs(self._bench)
        self._reasons: dict[Need, str] = {}  # as the actions last gave them
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        self._edit_menu(bar.addMenu("&Edit"))
        self._pool_menu(bar.addMenu("&Pool"))
        self._model_menu(bar.addMenu("&Model"))
        self._view_menu(bar.addMenu("&View"))
        self._help_menu(bar.addMenu("&Help"))
        for menu in bar.findChildren(QMenu):
            menu.setToolTipsVisible(True)

    def refresh(self) -> None:
        reasons = {need: need() for need in {need for _, need, _ in self._watched}}
        for action, need, tip in self._watched:
            if reasons[need] != self._reasons.get(need):
                allow(action, reasons[need], tip)
        self._reasons = reasons

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
        need: Need = str,
        picture: str = "",
        tip: str = "",
    ) -> QAction:
        action = self.actions[text.rstrip("…")] = menu.addAction(text)
        action.triggered.connect(lambda: act())
        action.setShortcut(QKeySequence(keys))
        if picture:
            action.setIcon(icon(picture))
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self._watched.append((action, need, f"{tip} ({shortcut})" if tip and shortcut else tip))
        return action

    def _file_menu(self, menu: QMenu) -> None:
        add, do, state = partial(self._add, menu), self._window.commands, self._state
        projects = self._window.projects
        add("New Project", projects.close_all, "Ctrl+N", self._needs.pool, tip="Close every pool.")
        add("Open Project…", projects.ask_to_open, "Ctrl+Alt+O")
        tip = "Open a folder of models, and all the folders inside it."
        add("Open Folder…", do.open_folder, _Keys.Open, picture="folder-open-outline", tip=tip)
        tip = "Open model files, silent files or archives."
        add("Open Files…", do.open_files, "Ctrl+Shift+O", picture="file-multiple-outline", tip=tip)
        tip = "Open 2,000 decoys that are generated from ubiquitin."
        example = partial(inputs.open_example, self._bench)
        add("Try the Example", example, picture="flask-outline", tip=tip)
        self._recent = menu.addMenu("Open Recent")
        menu.aboutToShow.connect(self._list_recent)
        menu.addSeparator()
        tip = "Keep the pools, results, models, flags, notes and views in one file."
        add("Save Project", projects.save, "Ctrl+S", self._needs.pool, "content-save-outline", tip)
        add("Save Project As…", projects.save_as, "Ctrl+Shift+S", self._needs.pool)
        tip = "Keep every model's original record too, not only those of flagged and top models."
        keep_all = partial(projects.save_as, "all")
        add("Save Project with All Records…", keep_all, need=self._needs.pool, tip=tip)
        menu.addSeparator()
        tip = "Export a report, CASP QA, latent codes or the encoder."
        report, models = (partial(self._export, kind) for kind in ("Report", "Original files"))
        add("Export Report and More…", report, "Ctrl+Alt+E", self._needs.pool, tip=tip)
        tip = "Export chosen models as their own files, superposed, or as a silent file."
        add("Export Models…", models, "Ctrl+Shift+M", self._needs.pool, tip=tip)
        for text, keys, need, what, rows in (
            ("Export Table…", "Ctrl+E", self._needs.pool, "ranking",
             lambda: exporting.every_row(state.listed)),
            ("Export Selected Rows…", "Ctrl+Shift+E", self._needs.selection, "selection",
             lambda: state.selections),
            ("Export Flagged Rows…", "", self._needs.flags, "flagged",
             lambda: exporting.flagged_rows(state.listed)),
        ):  # fmt: skip
            add(text, partial(lambda rows, what: do.export(rows(), what), rows, what), keys, need)
        tip = "Save the plot or structure that you last clicked, as PNG or SVG."
        upper = self._window.workspace.upper_tabs
        add("Save Plot…", lambda: do.save_plot(upper), "Ctrl+Shift+P", self._needs.pool, tip=tip)
        menu.addSeparator()
        add("Close Pool", projects.close_pool, "Ctrl+W", self._needs.pool)
        add("Close All Pools", projects.close_all, "Ctrl+Shift+W", self._needs.pool)
        add("Quit", self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _export(self, kind: str) -> None:
        ExportDialog(self._bench, self._window, kind).open()

    def _list_recent(self) -> None:
        self._recent.clear()
        for paths in inputs.recent_inputs(self._bench):
            opener = partial(inputs.open_paths, self._bench, paths)
            self._recent.addAction(menu_text(inputs.short_name(paths)), opener)
        allow(self._recent.menuAction(), "Nothing was opened yet." * self._recent.isEmpty())

    def _edit_menu(self, menu: QMenu) -> None:
        add, window, state = partial(self._add, menu), self._window, self._state
        undo, redo = state.undo.createUndoAction(menu), state.undo.createRedoAction(menu)
        undo.setShortcuts(_Keys.Undo)
        redo.setShortcuts(_Keys.Redo)
        menu.addActions([undo, redo])
        menu.addSeparator()
        selected, flag = self._needs.selection, window.commands.flag
        add(
            "Copy Rows", lambda: exporting.copy(self._bench, state.selections), _Keys.Copy, selected
        )
        add("Find", window.find_model, _Keys.Find, self._needs.pool)
        menu.addSeparator()
        add("Select All", state.select_all, _Keys.SelectAll, self._needs.pool)
        best = partial(window.commands.on_current, analysis.select_best_five)
        tip = "Select and isolate the best five models that all differ from each other."
        add("Best Five, All Different", best, "B", self._needs.ranking, "podium", tip)
        tip = "Show only the selected models."
        add("Isolate", state.isolate, "I", selected, "image-filter-center-focus", tip)
        tip = "Undo Isolate, the search and the filters."
        add("Show All", state.show_all, "A", self._needs.hidden_models, "eye-outline", tip)
        clear = partial(state.select, [])
        add("Clear Selection", clear, "Esc", selected, "selection-off", "Select nothing.")
        menu.addSeparator()
        tip = "Flag the selection."
        add("Flag", partial(flag, Flag.FLAGGED), "F", selected, "flag-outline", tip)
        add("Reject", partial(flag, Flag.REJECTED), "X", selected, "close", "Reject the selection.")
        tip = "Take the flag or the rejection off the selection."
        add("Unflag", partial(flag, Flag.NONE), "U", selected, "flag-off-outline", tip)
        add(
            "Write Note",
            window.write_note,
            "N",
            self._needs.row,
            "note-edit-outline",
            "Write a note.",
        )
        tip = "Flag the top models, those past a threshold, or the best of each cluster."
        add("Flag by Rule…", window.flag_by_rule, "R", self._needs.ranking, "flag-checkered", tip)

    def _pool_menu(self, menu: QMenu) -> None:
        add, do, window = partial(self._add, menu), self._window.commands, self._window
        add("Add Folder…", do.add_folder, need=self._needs.pool)
        add("Add Files…", do.add_files, need=self._needs.pool)
        tip = "Add columns from a CSV, TSV, XLSX, score.sc or CASP QA file, by model name."
        add("Join Score Table…", do.join_table, "Ctrl+J", self._needs.pool, tip=tip)
        menu.addSeparator()
        tip = "It adds RMSD, GDT, TM-score and lDDT, and never changes a score."
        add("Set Native…", do.choose_native, "Ctrl+Shift+N", self._needs.pool, tip=tip)
        add("Use Model as Native", do.use_as_native, need=self._needs.row)
        add(
            "See Native's Match", lambda: window.pools_panel().show_match(), need=self._needs.native
        )
        menu.addSeparator()
        add("Next Pool", partial(self._step, 1), "Ctrl+PgDown", self._needs.pool)
        add("Previous Pool", partial(self._step, -1), "Ctrl+PgUp", self._needs.pool)

    def _step(self, by: int) -> None:
        pools = self._state.pools
        if self._state.current is not None:
            self._state.show(pools[(pools.index(self._state.current) + by) % len(pools)])

    def _model_menu(self, menu: QMenu) -> None:
        add, bench = partial(self._add, menu), self._bench
        train = partial(self._window.commands.on_current, analysis.train)
        tip = "Train an autoencoder, with the settings of the Model panel."
        add("Train", train, "Ctrl+T", self._needs.enough_to_train, "play-outline", tip)
        for text, title in (
            ("Search for a Better Model", "Search"),
            ("Walk Through the Landscape", "Walk"),
            ("Fit a Scorer", "Fit"),
            ("Evaluate Methods", "Evaluate"),
        ):
            add(text, partial(bench.panel_wanted.emit, title))
        menu.addSeparator()
        add("Processes and Cluster…", self._window.commands.choose_tasks)
        add("Cancel All Jobs", bench.jobs.cancel_all, "Ctrl+.", self._needs.job)

    def _view_menu(self, menu: QMenu) -> None:
        add, window = partial(self._add, menu), self._window
        for titles, key in ((UPPER, "Ctrl"), (LOWER, "Alt")):
            for number, title in enumerate(titles, 1):
                add(title, partial(window.focus_panel, title), f"{key}+{number}")
            menu.addSeparator()
        menu.addActions([dock.toggleViewAction() for dock in window.workspace.docks.values()])
        add("Reset Layout", window.workspace.reset)
        menu.addSeparator()
        themes, group = menu.addMenu("Theme"), QActionGroup(menu)
        for theme in THEMES:
            action = group.addAction(
                self._add(themes, theme.title(), partial(window.use_theme, theme))
            )
            action.setCheckable(True)
            action.setChecked(theme == window.theme)

    def _help_menu(self, menu: QMenu) -> None:
        guide = partial(help_pages.show_guide, self._window, self.actions)
        self._add(menu, "Guide and Shortcuts", guide, "F1")
        about = self._add(menu, "About decoygui", partial(help_pages.show_about, self._window))
        about.setMenuRole(QAction.MenuRole.AboutRole)
