import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QTextBrowser

from decoygui.gui import inputs
from decoygui.gui.open_pool import Result
from decoygui.io.loading import read_structure
from decoygui.io.pdb_writing import write_pdb
from decoygui.workflows.load import load
from decoygui.workflows.rank import rank
from tests.gui.using import (
    LEFT,
    NATIVE,
    answering,
    cells,
    click_cell,
    drop,
    panel,
    pick,
    press,
    write_models,
)
from tests.pools import random_sequence


@pytest.fixture
def opened(window, decoy_folder, finish):
    assert drop(window, decoy_folder)
    finish(window.bench)
    return window


def test_a_drop_gives_a_ranking_clusters_and_a_landscape_with_no_click(qtbot, opened, decoy_folder):
    table = panel(opened, "Ranking").table
    expected = rank(load(decoy_folder)).table().sort_values("rank")
    assert cells(table, "model") == expected["model"].tolist()
    assert "1" in cells(table, "cluster")
    landscape = panel(opened, "Landscape")
    assert (landscape.space.currentText(), len(landscape.scatter.rows)) == ("pca", 12)
    assert opened.status.counts.text().startswith("12 models")
    log = panel(opened, "Log").text.toPlainText()
    assert log.index("--map pca") < log.index(f"decoygui rank {decoy_folder} --method auto")

    qtbot.mouseClick(panel(opened, "Pools").skipped, LEFT)
    assert "broken.pdb" in opened.findChild(QTextBrowser).toPlainText()


def test_the_near_native_threshold_is_chosen_under_rank_by(opened, finish):
    state = opened.bench.state
    before = state.pool["near_native_probability"]
    with answering(0.3):
        pick(opened.toolbar.rank_by, "Auto, with another threshold…")
    finish(opened.bench)
    assert state.pool["near_native_probability"].sum() > before.sum()
    assert opened.toolbar.rank_by.currentText() == "Auto, GDT_TS ≥ 0.3"


def test_a_drop_with_no_model_is_explained_on_the_start_page(window, tmp_path, finish):
    (tmp_path / "empty.pdb").write_bytes(b"")
    assert not drop(window, QUrl("data:text/plain,hello"))
    drop(window, tmp_path / "empty.pdb")
    finish(window.bench)
    assert window.start.isVisible()
    assert window.banner.isVisible()
    assert "empty.pdb" in window.banner.label.text()


def test_closed_inputs_are_offered_again_on_the_start_page(qtbot, opened, finish):
    press(opened, "Ctrl+W")
    assert opened.start.isVisible()
    qtbot.mouseClick(opened.start.recent.itemAt(0).widget(), LEFT)
    finish(opened.bench)
    assert len(opened.bench.state.pool) == 12


def test_a_native_adds_labels_and_changes_no_score(qtbot, opened, finish):
    state = opened.bench.state
    before = state.pool["score"]
    with answering(NATIVE):
        press(opened, "Ctrl+Shift+N")
    finish(opened.bench)
    assert state.pool["score"] is before
    assert state.pool.models[state.pool["rmsd"].argmin()] == "model_0.pdb"
    assert len(panel(opened, "Landscape").scatter.markers["native"].points()) == 1

    scores = panel(opened, "Scores")
    finish(opened.bench)
    pearson = dict(zip(cells(scores.table, "column"), cells(scores.table, "Pearson"), strict=True))
    expected = np.corrcoef(state.pool["score"], state.pool["gdt_ts"])[0, 1]
    assert float(pearson["score"]) == pytest.approx(expected, abs=1e-3)

    qtbot.mouseClick(panel(opened, "Pools").match, LEFT)
    finish(opened.bench)
    assert "MQIFVKTLTG" in opened.findChild(QTextBrowser).toPlainText()


def test_a_native_among_the_decoys_is_offered_and_leaves_them(qtbot, window, tmp_path, finish):
    write_models(tmp_path / "run", range(5))
    shutil.copy(NATIVE, tmp_path / "run" / "native.pdb")
    drop(window, tmp_path / "run")
    finish(window.bench)
    qtbot.mouseClick(panel(window, "Pools").accept, LEFT)
    finish(window.bench)
    entry = window.bench.state.current
    assert "native.pdb" not in entry.pool.models
    assert sorted(entry.pool["rank"]) == [1, 2, 3, 4, 5]
    assert not entry.outdated
    assert entry.native_file == tmp_path / "run" / "native.pdb"


def test_a_dropped_table_joins_and_can_rank(opened, tmp_path, finish):
    rows = [f"model_{number}.pdb,{number}" for number in range(13)]
    (tmp_path / "mine.csv").write_text("\n".join(["model,hunch", *rows]))
    drop(opened, tmp_path / "mine.csv")
    finish(opened.bench)
    assert "model_12.pdb" in opened.banner.label.text()
    pick(opened.toolbar.rank_by, "hunch, higher first")
    finish(opened.bench)
    assert cells(panel(opened, "Ranking").table, "model")[0] == "model_11.pdb"
    assert opened.toolbar.rank_by.currentText() == "hunch, higher first"


def test_added_models_are_ranked_and_marks_stay_on_theirs(opened, tmp_path, finish):
    table, entry = panel(opened, "Ranking").table, opened.bench.state.current
    click_cell(table, cells(table, "model").index("model_11.pdb"))
    press(opened, "F")
    entry.finished.add(Result.TRAINING)
    write_models(tmp_path / "more", [12, 13])
    with answering(tmp_path / "more"):
        opened.menus.actions["Add Folder"].trigger()
    finish(opened.bench)
    assert entry.pool.models[entry.flags == 1].tolist() == ["model_11.pdb"]
    assert sorted(entry.pool["rank"]) == list(range(1, 15))
    assert list(entry.outdated) == [Result.TRAINING]
    assert panel(opened, "Pools").outdated.isVisible()


def test_residues_are_selected_and_given_back(qtbot, opened, finish):
    pools, state = panel(opened, "Pools"), opened.bench.state
    whole = state.pool["score"]
    for text, length, refused in (("10-40", 31, False), ("500-600", 31, True), ("", 76, False)):
        pools.residues.clear()
        qtbot.keyClicks(pools.residues, text)
        qtbot.keyClick(pools.residues, Qt.Key.Key_Return)
        finish(opened.bench)
        assert (len(state.pool.residues), pools.problem.isVisible()) == (length, refused)
        assert np.allclose(state.pool["score"], whole) == (length == 76)
    assert not opened.banner.isVisible()


def test_the_best_five_are_selected_and_exported(opened, tmp_path, finish):
    press(opened, "B")
    finish(opened.bench)
    shown = cells(panel(opened, "Ranking").table, "model")
    with answering(tmp_path / "five"):
        press(opened, "Ctrl+Shift+E")
    finish(opened.bench)
    with (tmp_path / "five.csv").open() as file:
        assert [row["model"] for row in csv.DictReader(file)] == shown
    assert len(shown) == 5


def test_the_best_five_pass_over_a_rejected_model(opened, finish):
    state = opened.bench.state
    state.select(best := state.top_rows(1))
    press(opened, "X")
    press(opened, "B")
    finish(opened.bench)
    assert state.current.selected.sum() == 5 and not state.current.selected[best].any()


def test_clusters_and_neighbours_share_the_selection(qtbot, opened, finish):
    state, clusters = opened.bench.state, panel(opened, "Clusters")
    qtbot.keyClicks(clusters.radius, "2,5")
    qtbot.mouseClick(clusters.start, LEFT)
    finish(opened.bench)
    assert state.current.cluster_settings.radius == 2.5
    click_cell(clusters.table, 0)
    assert state.selection.tolist() == np.flatnonzero(state.pool["cluster"] == 1).tolist()

    centre, neighbours = state.row, panel(opened, "Neighbours")
    finish(opened.bench)
    names = cells(neighbours.table, "model")
    click_cell(neighbours.table, 2)
    finish(opened.bench)
    assert set(state.pool.models[state.selection]) == {state.pool.models[centre], names[2]}
    assert cells(neighbours.table, "model") == names


def test_a_second_drop_is_a_second_pool(opened, tmp_path, finish):
    write_models(tmp_path / "other", range(4))
    inputs.open_paths(opened.bench, [tmp_path / "other"])
    finish(opened.bench)
    pools = panel(opened, "Pools")
    assert cells(pools.table, "models") == ["12", "4"]
    click_cell(pools.table, 0)
    assert len(cells(panel(opened, "Ranking").table, "model")) == 12


def test_a_design_run_is_one_table_of_one_model_pools(window, tmp_path, finish):
    residues, atoms = read_structure(NATIVE)
    for number in range(3):
        design = replace(residues, sequence=random_sequence(len(residues), number))
        write_pdb(tmp_path / "run" / f"design_{number}.pdb", design, atoms[None])
    drop(window, tmp_path / "run")
    finish(window.bench)
    assert cells(panel(window, "Ranking").table, "rank") == ["1", "1", "1"]
    for title in window.workspace.slots:
        panel(window, title)
    finish(window.bench)
    assert not any(request.error for request in window.bench.history)
    assert not window.menus.actions["Train"].isEnabled()
