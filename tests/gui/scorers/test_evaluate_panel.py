from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from scipy.stats import pearsonr

from decoygui.gui.scorers import evaluate_panel, method_picker
from decoygui.gui.scorers.evaluate_panel import EvaluatePanel
from decoygui.scoring.fitted import save_scorer
from decoygui.workflows.evaluate import evaluate
from decoygui.workflows.fit import fit
from tests.gui.using import NATIVE, answering


@pytest.fixture
def panel(bench, show, finish, targets):
    panel = show(EvaluatePanel(bench), (720, 360))
    finish(bench)
    return panel


def cells(table):
    columns = range(1, table.columnCount())
    return {
        table.item(row, 0).text(): [table.item(row, column).text() for column in columns]
        for row in range(table.rowCount())
    }


def test_two_scores_are_compared_on_one_pool(bench, finish, targets, panel, press, tick):
    tick(panel.picker.list, "T1", "T2", "T3")
    tick(panel.methods.list, "energy")
    panel.methods.list.itemWidget(panel.methods.list.rows()[1], 1).setCurrentText("lower")
    finish(bench)
    press(panel.start)
    table, pool = cells(panel.pages.currentWidget()), targets[0]
    assert list(table) == ["energy", "guess (lower)", "Consensus", "One answer per pool", "Random"]
    for row, column in [("energy", "energy"), ("guess (lower)", "guess")]:
        assert table[row][0] == f"{pearsonr(-pool[column], pool['gdt_ts'])[0]:.3f}"


def test_several_targets_give_intervals_a_matrix_curves_and_a_row_each(targets, panel, press, tick):
    tick(panel.methods.list, "energy", "guess")
    press(panel.start)
    assert " to " in cells(panel.summary)["guess"][0]
    gdt_ts = np.concatenate([pool["gdt_ts"] for pool in targets])
    good, bad = np.sum(gdt_ts >= 0.7), np.sum(gdt_ts < 0.4)
    assert cells(panel.flags.confusion) == {
        "Good": [f"{good}\n100%", "0\n0%"],
        "Bad": ["0\n0%", f"{bad}\n100%"],
    }
    assert len(panel.flags.roc.listDataItems()) == 5
    expected = {p.name: f"{pearsonr(-p['guess'], p['gdt_ts'])[0]:.3f}" for p in targets}
    assert {name: row[1] for name, row in cells(panel.per_target.table).items()} == expected


def test_labels_are_not_offered_as_scores(panel):
    assert {"gdt_ts", "rmsd"}.isdisjoint(entry.name for entry in panel.methods.list.entries)


def test_a_scorer_judged_on_its_own_targets_is_warned_of(
    qtbot, targets, panel, press, monkeypatch, tmp_path
):
    save_scorer(fit(targets[:2], "ec:energy"), tmp_path / "mine.scorer")
    monkeypatch.setattr(method_picker, "ask_to_open", lambda *_, **__: [tmp_path / "mine.scorer"])
    press(panel.methods.add)
    press(panel.start)
    assert "mine.scorer" in cells(panel.summary)
    assert panel.notices.isVisible() and "was trained on" in panel.notices.text()


def test_each_page_is_exported(panel, press, monkeypatch, tmp_path):
    monkeypatch.setattr(evaluate_panel, "ask_to_save", lambda *asked: tmp_path / f"{asked[2]}.csv")
    press(panel.start)
    for page in (1, 2, 3):
        panel.pages.setCurrentIndex(page)
        press(panel.export)
    assert len(pd.read_csv(tmp_path / "evaluation.csv")) == 3
    assert set(pd.read_csv(tmp_path / "per_target.csv")["pool"]) == {"T0", "T1", "T2", "T3"}
    assert pd.read_csv(tmp_path / "roc.csv")["true_positive_rate"].max() == 1


def test_figures_say_when_they_are_out_of_date(qtbot, bench, finish, panel, press):
    press(panel.start)
    assert "changed" not in panel.status.text()
    panel.picker.list.setCurrentItem(panel.picker.list.rows()[0])
    qtbot.keyClick(panel.picker.list, Qt.Key.Key_Space)
    finish(bench)
    assert "changed" in panel.status.text()


def test_a_refit_pretrains_on_the_natives_that_were_chosen(bench, panel, press, monkeypatch):
    given = []

    def record(pools, methods, settings, natives, job):
        given.append(natives)
        return evaluate(pools, methods, settings, job=job)

    monkeypatch.setattr("decoygui.workflows.evaluate.evaluate", record)
    panel.form.fields["refit"].click()
    bench.finish()
    with answering(NATIVE):
        press(panel.natives)
    press(panel.start)
    assert given == [[Path(NATIVE)]] and panel.evaluation is not None


def test_training_on_one_target_is_explained(panel, press, tick):
    tick(panel.picker.list, "T1", "T2", "T3")
    tick(panel.methods.list, "Support vector machine")
    press(panel.start)
    assert "only one" in panel.problem.text() and panel.evaluation is None
