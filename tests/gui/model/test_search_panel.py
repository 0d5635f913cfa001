import csv

import pytest

from decoygui.embedding import search as searching
from decoygui.embedding.trials import Outcome
from decoygui.gui import analysis
from decoygui.gui.model import search as module
from decoygui.gui.model.form import ModelForm
from decoygui.gui.model.search import SearchPanel
from decoygui.gui.model.search_table import HEADINGS
from tests.gui.using import wait_until


@pytest.fixture
def trials(monkeypatch):
    """The latent sizes trained so far, by a stand-in for Keras whose error is one over them."""
    trained = []

    def run_trial(trial, prepared, job):
        trained.append(trial.settings.latent)
        if len(trained) == 7:
            job.stopping.wait()
        return Outcome(1 / trial.settings.latent, 2 / trial.settings.latent + trial.repeat, 4.0)

    monkeypatch.setattr(searching, "run_trial", run_trial)
    return trained


@pytest.fixture
def panel(bench, open_pool, pool, show, monkeypatch, tmp_path):
    monkeypatch.setattr(module, "cache_folder", lambda: tmp_path)
    open_pool(bench, pool)
    return show(SearchPanel(bench))


def choose(panel, preset):
    panel.preset.setCurrentText(preset)
    panel.preset.textActivated.emit(preset)


def test_rows_fill_in_live_and_a_stopped_search_resumes(bench, panel, trials, finish):
    choose(panel, "Latent sizes")
    panel.start.click()
    wait_until(lambda: len(trials) == 7 and panel.status.text() == "2 done")
    assert panel.table.records[0][-7:-2] == pytest.approx([0.2, 1.4, 1.0, 4.0, 0.35])
    panel.table.selectRow(1)
    panel.stop.click()
    finish(bench)
    assert (panel.status.text(), panel.start.text()) == ("2 done, 2 stopped", "Resume")
    assert panel.table.row.settings.latent == 2
    panel.start.click()
    finish(bench)
    assert trials[7:] == [10, 10, 10, 20, 20, 20]
    assert [row.settings.latent for row in panel.table.rows] == [20, 10, 5, 2]
    assert panel.start.text() == "Search"


def test_any_row_becomes_the_current_model(
    bench, panel, trials, finish, show, monkeypatch, tmp_path
):
    asked = []
    monkeypatch.setattr(analysis, "train", lambda bench, entry: asked.append(bench.model_settings))
    monkeypatch.setattr(module, "ask_to_save", lambda *_: tmp_path / "search.csv")
    form = show(ModelForm(bench))
    panel.picker.tick({"latent": [2]})
    panel.picker.boxes["latent"][10].click()
    panel.start.click()
    finish(bench)
    panel.table.horizontalHeader().sectionClicked.emit(list(HEADINGS).index("latent"))
    panel.table.selectRow(1)
    panel.use.click()
    panel.export.click()
    bench.state.pool_changed.emit()
    finish(bench)
    assert [each.latent for each in asked] == [10]
    assert form.form.fields["latent"].text() == "10"
    rows = csv.DictReader((tmp_path / "search.csv").read_text().splitlines())
    assert [row["latent"] for row in rows] == ["2", "10"]


def test_a_grid_comes_from_the_paper_or_a_file(bench, panel, finish, monkeypatch, tmp_path):
    choose(panel, "The paper's")
    finish(bench)
    assert panel.extent.text() == "128 models × 3 repeats"
    path = tmp_path / "grid.json"
    monkeypatch.setattr(module, "ask_to_open", lambda *_: [path])
    for text, works in (('{"latent": [3, 4, 6]}', True), ('{"depth": [1]}', False)):
        path.write_text(text)
        choose(panel, "From a file…")
        finish(bench)
        assert panel.extent.text().startswith("3 models of grid.json") == works
        assert panel.problem.isVisible() != works
