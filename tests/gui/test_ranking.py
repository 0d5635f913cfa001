import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from decoygui.columns import Column, Role
from decoygui.gui.ranking.rules import RuleDialog
from tests.gui.pixels import pixels
from tests.gui.using import (
    LEFT,
    answering,
    cells,
    click_cell,
    made_up_pool,
    panel,
    press,
    settle,
    shown_columns,
)


@pytest.fixture
def table(ranked):
    return panel(ranked, "Ranking").table


def click_heading(qtbot, table, name):
    header = table.horizontalHeader()
    table.showColumn(table.rows.sheet.names.index(name))
    left = header.sectionViewportPosition(table.rows.sheet.names.index(name))
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(left + 12, 8))


def test_mouse_and_keys_select_as_in_any_list(ranked, table):
    state = ranked.bench.state
    click_cell(table, 1)
    assert (state.selection.tolist(), state.row) == ([18], 18)
    click_cell(table, 3, keys=Qt.KeyboardModifier.ShiftModifier)
    click_cell(table, 2, keys=Qt.KeyboardModifier.ControlModifier)
    assert state.selection.tolist() == [16, 18]
    click_cell(table, 0)
    press(ranked, "Down", "Shift+Down")
    assert (state.selection.tolist(), state.row) == ([17, 18], 17)
    press(ranked, "End")
    assert state.row == 0
    press(ranked, "Ctrl+A")
    assert "20 selected" in ranked.status.counts.text()
    press(ranked, "Esc")
    assert not len(state.selection)


def test_sorting_puts_the_best_first_ties_by_rank_and_empty_values_last(qtbot, ranked, table):
    pool = ranked.bench.state.pool
    frame = pool.table()
    for ascending in (True, False):
        click_heading(qtbot, table, "energy")
        expected = frame.sort_values(["energy", "rank"], ascending=[ascending, True])
        assert cells(table, "model") == expected["model"].tolist()
    click_heading(qtbot, table, "model")
    assert cells(table, "model") == [f"model_{row}.pdb" for row in range(20)]


def test_search_filters_and_isolation_narrow_every_view_until_show_all(qtbot, ranked, table):
    ranking, scatter = panel(ranked, "Ranking"), panel(ranked, "Landscape").scatter
    press(ranked, "Ctrl+F")
    qtbot.keyClicks(ranking.search, "MODEL_1")
    ranking.add_range("score")
    qtbot.keyClicks(ranking.editors[0].high, "0.6")
    settle()
    assert sorted(scatter.rows) == [1, 10, 11, 12]
    assert "4 in view" in ranked.status.counts.text()
    click_cell(table, 0)
    press(ranked, "I")
    assert cells(table, "model") == ["model_12.pdb"]
    press(ranked, "A")
    assert (len(scatter.rows), ranking.search.text(), ranking.editors) == (20, "", [])


def test_flags_and_notes_are_undone_and_redone(qtbot, ranked, table):
    entry = ranked.bench.state.current
    click_cell(table, 0, column=0)
    press(ranked, "Down", "X", "N")
    qtbot.keyClicks(QApplication.focusWidget(), "fix a <b>knot</b>")
    press(ranked, "Return")
    assert cells(table, "flag")[:3] == ["flagged", "rejected", ""]
    assert entry.notes[18] == "fix a <b>knot</b>"
    press(ranked, "Ctrl+Z", "Ctrl+Z")
    assert (entry.flags[18], entry.notes[18], entry.flags[19]) == (0, "", 1)
    press(ranked, "Ctrl+Shift+Z")
    assert entry.flags[18] == -1


def test_a_half_written_note_survives_the_arrival_of_a_result(qtbot, ranked, table):
    state = ranked.bench.state
    click_cell(table, 0)
    press(ranked, "N")
    qtbot.keyClicks(QApplication.focusWidget(), "half")
    state.replace_pool(
        state.current, state.pool.with_columns(Column("new", np.ones(20), Role.SCORE))
    )
    settle()
    qtbot.keyClicks(QApplication.focusWidget(), " fixed")
    press(ranked, "Return")
    assert (state.current.notes[19], state.current.flags.any()) == ("half fixed", False)


@pytest.mark.parametrize(
    ("rule", "rows"),
    [("top", [14, 15, 16, 17, 18]), ("beyond", [5, 6, 12, 13]), ("per_cluster", [16, 17, 18])],
)
def test_rules_flag_what_is_not_rejected(qtbot, ranked, table, rule, rows):
    click_cell(table, 0)
    press(ranked, "X", "R")
    dialog = ranked.findChild(RuleDialog)
    dialog.column.setCurrentText("energy")
    qtbot.keyClicks(dialog.threshold, "2")
    qtbot.keyClick(getattr(dialog, rule), Qt.Key.Key_Space)
    qtbot.mouseClick(dialog.flag_button, LEFT)
    assert np.flatnonzero(ranked.bench.state.current.flags == 1).tolist() == rows


def test_a_choice_of_columns_holds_in_other_pools(ranked, table, open_pool):
    assert shown_columns(table) == ["flag", "rank", "model", "score", "cluster", "note"]
    menu = panel(ranked, "Ranking").column_menu
    for name in ("energy", "cluster"):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == name).trigger()
    open_pool(ranked.bench, made_up_pool(5).with_columns(Column("rmsd", np.ones(5), Role.LABEL)))
    settle()
    assert shown_columns(table) == ["flag", "rank", "model", "score", "rmsd", "note", "energy"]


def test_long_names_give_way_so_that_the_usual_columns_fit(ranked, table, open_pool):
    columns = (Column(name, np.ones(20), Role.LABEL) for name in ("near_native", "gdt_ts", "rmsd"))
    pool = made_up_pool().with_columns(*columns)
    open_pool(ranked.bench, replace(pool, models="folder/" * 12 + pool.models))
    settle()
    assert table.horizontalHeader().length() == table.viewport().width()


def test_copied_rows_paste_into_a_spreadsheet(ranked, table, finish):
    click_cell(table, 1)
    press(ranked, "Shift+Down", "Ctrl+C")
    finish(ranked.bench)
    rows = csv.DictReader(QApplication.clipboard().text().splitlines(), delimiter="\t")
    assert [(row["rank"], row["score"]) for row in rows] == [("2", "0.9"), ("3", "0.85")]


def test_one_table_shows_and_exports_all_pools(qtbot, ranked, table, open_pool, finish, tmp_path):
    state, first = ranked.bench.state, ranked.bench.state.current
    open_pool(ranked.bench, made_up_pool(3, "small"))
    settle()
    qtbot.keyClick(panel(ranked, "Ranking").all_pools, Qt.Key.Key_Space)
    settle()
    assert cells(table, "pool")[:3] == ["target", "small", "target"]
    click_cell(table, 1)
    click_cell(table, 2, keys=Qt.KeyboardModifier.ShiftModifier)
    assert (state.current, state.row) == (first, 18)
    press(ranked, "F")
    with answering(tmp_path / "all.csv"):
        press(ranked, "Ctrl+E")
    finish(ranked.bench)
    with (tmp_path / "all.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 23
    flagged = [(row["pool"], row["model"]) for row in rows if row["flag"] == "flagged"]
    assert flagged == [("target", "model_18.pdb"), ("small", "model_2.pdb")]


def test_the_selected_row_is_drawn_as_selected_after_scrolling(ranked, table):
    click_cell(table, 0)
    press(ranked, "End")
    rows = [table.rowViewportPosition(position) + 2 for position in (17, 19)]
    plain, selected = pixels(table.viewport())[rows, 8]
    assert selected[2] - selected[0] > 20 > plain[2] - plain[0]
