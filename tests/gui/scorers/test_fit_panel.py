import numpy as np
import pytest
from PySide6.QtCore import Qt

from decoygui.gui.scorers import fit_panel
from decoygui.gui.scorers.evaluate_panel import EvaluatePanel
from decoygui.gui.scorers.fit_panel import FitPanel
from decoygui.io.pdb_writing import write_pdb
from decoygui.scoring.fitted import open_scorer
from decoygui.scoring.trainable import TRAINABLE
from decoygui.workflows.fit import fit
from tests.gui.using import drop, settle, wait_until
from tests.pools import noisy_pool


@pytest.fixture
def panel(bench, show, finish):
    panel = show(FitPanel(bench), (720, 360))
    finish(bench)
    return panel


def choose(qtbot, panel, method, **settings):
    panel.method.setCurrentText(TRAINABLE[method].title)
    for name, text in settings.items():
        panel.forms[method].fields[name].clear()
        qtbot.keyClicks(panel.forms[method].fields[name], text)
    settle()


def test_a_pool_with_no_answers_cannot_be_fitted_on(bench, open_pool, finish, panel):
    open_pool(bench, noisy_pool())
    finish(bench)
    assert panel.picker.list.rows()[0].isDisabled()
    assert not panel.start.isEnabled() and "answers are known" in panel.start.toolTip()


def test_dl_pro_is_fitted_saved_and_ranked_with(
    qtbot, bench, targets, panel, press, tick, monkeypatch, tmp_path
):
    path = tmp_path / "mine.scorer"
    monkeypatch.setattr(fit_panel, "ask_to_save", lambda *_: path)
    tick(panel.picker.list, "T3")
    choose(qtbot, panel, "dl-pro", layers="12,6", iterations="30")
    press(panel.start)
    assert len(panel.plot.listDataItems()) == 4  # two autoencoders, the softmax, and the whole
    assert all(losses[-1] < losses[0] for losses in panel.losses.values())

    press(panel.rank)
    saved = open_scorer(path)
    assert saved.layers == (12, 6)
    assert saved.trained_on_ == sorted(pool.residues.sequence for pool in targets[:3])
    assert bench.scorers == [str(path)]
    np.testing.assert_allclose(bench.state.pool["score"], saved.predict(targets[3]).score)


@pytest.mark.parametrize(
    ("method", "settings"),
    [("svm", {"penalty": "1", "gamma": "1"}), ("ffnn", {"iterations": "5"}), ("regressor", {})],
)
def test_the_other_methods_are_fitted_too(qtbot, targets, panel, press, method, settings):
    choose(qtbot, panel, method, **settings)
    press(panel.start)
    assert isinstance(panel.fitted.scorer, TRAINABLE[method].settings)
    assert panel.save.isEnabled()


def test_ec_is_offered_scores_and_never_labels(qtbot, bench, finish, targets, panel, press):
    choose(qtbot, panel, "ec")
    assert [panel.column.itemText(i) for i in range(panel.column.count())] == ["energy", "guess"]
    press(panel.start)
    assert panel.fitted.scorer.column == "energy" and "changed" not in panel.status.text()
    panel.column.setCurrentText("guess")
    finish(bench)
    assert "changed" in panel.status.text()


def test_only_one_class_is_explained(qtbot, targets, panel, press):
    choose(qtbot, panel, "ffnn", bad="0.01")
    press(panel.start)
    assert panel.problem.isVisible() and "unexpected" not in panel.problem.text()
    assert not panel.save.isEnabled()


def test_a_bad_setting_stops_the_fit(qtbot, targets, panel):
    choose(qtbot, panel, "dl-pro", layers="8,4,2")
    assert not panel.start.isEnabled()


def test_cancel_leaves_no_scorer(qtbot, bench, targets, panel, press, monkeypatch):
    def fit_too_late(*arguments):
        scorer = fit(*arguments[:-1])
        arguments[-1].cancelled.wait()
        return scorer

    monkeypatch.setattr("decoygui.workflows.fit.fit", fit_too_late)
    choose(qtbot, panel, "ec")
    qtbot.mouseClick(panel.start, Qt.MouseButton.LeftButton)
    wait_until(lambda: panel.start.text() == "Cancel")
    press(panel.start)
    assert panel.fitted is None and panel.start.text() == "Fit"


def test_dropped_folders_become_targets_of_both_panels(bench, finish, show, panel, press, tmp_path):
    for seed in range(3):
        pool, folder = noisy_pool(4, 30, seed), tmp_path / "targets" / f"T{seed}"
        folder.mkdir(parents=True)
        for row, name in enumerate([*pool.models[:3], "native.pdb"][: 4 if seed else 3]):
            write_pdb(folder / name, pool.residues, pool.atoms(np.array([row])))
    drop(panel.picker, tmp_path / "targets")
    evaluate = show(EvaluatePanel(bench))
    finish(bench)
    assert [entry.name for entry in evaluate.picker.list.entries] == ["T1", "T2"]
    assert "T0" in panel.picker.skipped.toolTip() and not bench.state.pools
    assert panel.picker.targets.command("fit", []) == ["fit", tmp_path / "targets"]
    press(panel.picker.clear)
    assert not evaluate.picker.list.entries


def test_a_folder_with_no_targets_is_explained(bench, finish, panel, tmp_path):
    drop(panel.picker, tmp_path)
    finish(bench)
    assert "No target" in panel.problem.text()
