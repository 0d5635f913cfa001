"""The ranking, with its search, filters and choice of columns."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout

from decoygui.gui.controls import Label, menu_button, menu_text, row_of
from decoygui.gui.open_pool import Flag, OpenPool, Result
from decoygui.gui.panel import Panel
from decoygui.gui.ranking.ranges import RangeEditor
from decoygui.gui.ranking.sheet import MODEL
from decoygui.gui.ranking.table import RankingTable
from decoygui.gui.theme import icon
from decoygui.gui.workbench import Workbench

_BY_FLAG = {"Only Flagged": (Flag.FLAGGED,), "Hide Rejected": (Flag.NONE, Flag.FLAGGED)}


class RankingPanel(Panel):
    topics = ("rank",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.table = RankingTable(self.state)
        self.search = QLineEdit(placeholderText="Search names and notes", clearButtonEnabled=True)
        self.search.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.setMaximumWidth(240)
        self.all_pools = QCheckBox("All pools")
        self.outdated = Label(tone="warning", wrap=True)
        self.editors: list[RangeEditor] = []
        self._editor_rows = QVBoxLayout()
        # Whether the user wants a column, for those that they have chosen about.
        self._wanted: dict[str, bool] = json.loads(str(bench.preferences.value("columns", "{}")))
        self._rows_changed = True
        self._shown: list[OpenPool] = []
        self._followed: tuple[OpenPool | None, int | None] = (None, None)

        self._filter_button = menu_button(
            "filter-outline", "Filter by a range or by flag", "Filter"
        )
        self._column_button = menu_button("view-column-outline", "Choose the columns", "Columns")
        self.verdicts = Label(tone="warning", wrap=True)
        self.filter_menu, self.column_menu = self._filter_button.menu(), self._column_button.menu()
        bar = row_of(self.search, self._filter_button, self._column_button, self.all_pools, None)
        bar.setStretchFactor(self.search, 10)
        self.body.addLayout(bar)
        self.body.addLayout(self._editor_rows)
        self.body.addWidget(self.outdated)
        self.body.addWidget(self.verdicts)
        self.body.addWidget(self.table, 1)
        self.setFocusProxy(self.table)

        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self.table.setFocus)
        self.all_pools.toggled.connect(self.state.list_all_pools)
        self.filter_menu.aboutToShow.connect(self._list_filters)
        self.column_menu.aboutToShow.connect(self._list_columns)
        self.table.sort_wanted.connect(self._sort)
        header = self.table.horizontalHeader()
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer_columns)
        self.refresh_on(bench.jobs.started, bench.jobs.ended)
        self.state.pools_changed.connect(self._update_rows)
        self.state.visible_changed.connect(self._update_rows)
        self.refresh_on(
            self.state.selection_changed, self.state.marks_changed, self.table.note_closed
        )

    def refresh(self) -> None:
        state = self.state
        if self.table.state() == self.table.State.EditingState:
            return  # new rows would close the note, and the next letters would be shortcuts
        if self._rows_changed:
            self._rows_changed = False
            self._show_rows()
        moved = self._followed != (state.current, state.row)
        self._followed = (state.current, state.row)
        self.table.follow_current_row(scroll=moved)
        caveat = state.caveat(Result.RANKING)
        coming = self.bench.jobs.find("rank", state.current)
        if coming and coming.events:
            caveat = "In order of consensus for now. The full ranking is on its way."
        elif coming and "rank" in self.table.rows.sheet.columns:
            caveat = "Out of date: a new ranking is on its way."
        self.outdated.say(caveat)
        verdicts = state.current.verdicts if state.current and not caveat else []
        whose = [f"{state.pool.name}:"] if verdicts and state.pool and state.listed[1:] else []
        self.verdicts.say(" ".join(whose + verdicts))

    def view(self) -> dict[str, Any]:
        ranges = [[each.range.column, each.low.text(), each.high.text()] for each in self.editors]
        return {"sorted_by": self.table.rows.sorted_by, "ranges": ranges}

    def show_view(self, view: dict[str, Any]) -> None:
        self.table.rows.sorted_by = tuple(view["sorted_by"])
        self._show_rows()
        for name, low, high in view["ranges"]:
            if self.table.rows.sheet.is_numeric(name):
                self.add_range(name)
                self.editors[-1].low.setText(low)
                self.editors[-1].high.setText(high)
        self.table.setFocus()

    def _update_rows(self) -> None:
        self._rows_changed = True
        self.refresh_soon()

    def _sort(self) -> None:
        self._show_rows()
        self.table.follow_current_row(scroll=False)
        self.table.scrollToTop()

    def _show_rows(self) -> None:
        state, table = self.state, self.table
        if self._shown != state.listed:
            self._shown = list(state.listed)
            table.widths.forget()
        table.rows.update()
        self._show_columns()
        table.empty_text = "No model is in view. Show All brings them back." if state.pools else ""
        self.all_pools.setVisible(len(state.pools) > 1)
        with QSignalBlocker(self.all_pools), QSignalBlocker(self.search):
            self.all_pools.setChecked(state.all_pools)
            if self.search.text().strip() != state.filter.text:
                self.search.setText(state.filter.text)
        for editor in self.editors[len(state.filter.ranges) :]:
            self._discard(editor)
        by_flag = [name for name, flags in _BY_FLAG.items() if flags == state.filter.flags]
        self._filter_button.setText(by_flag[0] if by_flag else "Filter")

    def _filter(self) -> None:
        ranges = tuple(editor.range for editor in self.editors)
        text = self.search.text().strip()
        self.state.set_filter(replace(self.state.filter, text=text, ranges=ranges))

    def _list_filters(self) -> None:
        def keep(flags: tuple[Flag, ...]) -> None:
            now = self.state.filter
            self.state.set_filter(replace(now, flags=tuple(Flag) if now.flags == flags else flags))

        self.filter_menu.clear()
        for name, flags in _BY_FLAG.items():
            action = self.filter_menu.addAction(name, partial(keep, flags))
            action.setCheckable(True)
            action.setChecked(self.state.filter.flags == flags)
        self.filter_menu.addSeparator()
        sheet = self.table.rows.sheet
        for name in filter(sheet.is_numeric, sheet.names):
            self.filter_menu.addAction(menu_text(name), partial(self.add_range, name))

    def add_range(self, name: str) -> None:
        sheet = self.table.rows.sheet
        values = sheet.joined(lambda entry: sheet.values_in(entry, name)).astype(float)
        editor = RangeEditor(name, np.fmin.reduce(values), np.fmax.reduce(values))
        editor.changed.connect(self._filter)
        editor.removed.connect(partial(self._discard, editor))
        editor.removed.connect(self._filter)
        self.editors.append(editor)
        self._editor_rows.addWidget(editor)
        editor.low.setFocus()
        self._show_columns()
        self._filter()

    def _discard(self, editor: RangeEditor) -> None:
        self.editors.remove(editor)
        editor.hide()
        editor.deleteLater()

    def _offer_columns(self, position: QPoint) -> None:
        self.column_menu.popup(self.table.horizontalHeader().mapToGlobal(position))

    def _list_columns(self) -> None:
        names = [name for name in self.table.rows.sheet.names if name != MODEL]
        self.column_menu.clear()
        self.column_menu.addAction("Every Column", lambda: self._want(dict.fromkeys(names, True)))
        self.column_menu.addAction("The Usual Columns", lambda: self._want({}))
        self.column_menu.addSeparator()
        hidden = self._hidden()
        for name in names:
            toggled = partial(self._want, {**self._wanted, name: name in hidden})
            action = self.column_menu.addAction(menu_text(name), toggled)
            action.setCheckable(True)
            action.setChecked(name not in hidden)

    def _want(self, wanted: dict[str, bool]) -> None:
        self._wanted = wanted
        self.bench.preferences.setValue("columns", json.dumps(wanted))
        self._show_columns()

    def _hidden(self) -> set[str]:
        """Unless the user says otherwise, a column that filters or sorts the rows is in view."""
        rows = self.table.rows
        usual = {*rows.sheet.usual, rows.sorted_by[0], *(e.range.column for e in self.editors)}
        return {name for name in rows.sheet.names if not self._wanted.get(name, name in usual)}

    def _show_columns(self) -> None:
        hidden = self._hidden()
        self.table.show_columns(hidden)
        self._column_button.setText(f"Columns ({len(hidden)} more)" if hidden else "Columns")
