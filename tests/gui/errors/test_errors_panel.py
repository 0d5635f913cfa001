from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from decoygui.columns import Column, Role
from decoygui.embedding.preparation import frame_of
from decoygui.embedding.settings import TrainSettings
from decoygui.geometry.superposition import rmsd
from decoygui.gui.errors.panel import ERROR, ErrorsPanel
from decoygui.gui.open_pool import Result
from decoygui.gui.theme import LIGHT
from decoygui.jobs.job import Job
from decoygui.problems import Problem
from decoygui.workflows.train import train
from tests.gui.pixels import coloured_like, drag, pixels, place
from tests.ubiquitin import ubiquitin_pool

COUNT = 200


class Shrinker:
    """Stands in for an autoencoder, with reconstructions that are known in advance."""

    calls, problem = 0, None
    frame = frame_of(ubiquitin_pool())

    def reconstruct(self, pool, job):
        self.calls += 1
        if self.problem:
            raise Problem(self.problem)
        return pool.ca[:, self.frame.positions_in(pool)] * 0.95 + 100


@pytest.fixture
def panel(bench, show, open_pool, finish):
    errors = np.geomspace(0.1, 10, COUNT)
    errors[[0, -2, -1]] = 0, np.nan, 1000
    local = np.outer(np.linspace(0, 1, COUNT), np.arange(76) / 10) ** 2 / 3
    pool = ubiquitin_pool(COUNT).with_columns(
        Column(ERROR, errors, Role.SCORE, unit="Å"), Column(ERROR, local, Role.SCORE, unit="Å")
    )
    bench.state.set_training(
        open_pool(bench, pool), SimpleNamespace(pool=pool, model=Shrinker(), pca=None)
    )
    panel = show(ErrorsPanel(bench), (720, 360))
    finish(bench)
    return panel


def drag_over(qtbot, histogram, low, high):
    drag(qtbot, histogram.viewport(), place(histogram, low, 1), place(histogram, high, 1))


def test_an_untrained_pool_is_told_to_train(bench, show, open_pool, finish):
    open_pool(bench, ubiquitin_pool())
    panel = show(ErrorsPanel(bench))
    finish(bench)
    assert panel.empty.isVisible() and "Train" in panel.empty.text()


def test_the_bars_count_every_error(bench, panel):
    errors = np.delete(bench.state.pool[ERROR], -2).clip(min=1e-4)
    expected, _ = np.histogram(np.log10(errors), len(panel.histogram.edges) - 1)
    assert panel.histogram.bars.opts["height"].tolist() == expected.tolist()


def test_dragging_selects_a_range_and_the_selection_shows(qtbot, bench, finish, panel):
    edges, errors = panel.histogram.edges, bench.state.pool[ERROR]
    assert not coloured_like(pixels(panel.histogram), LIGHT.selection).any()
    drag_over(qtbot, panel.histogram, edges[16:18].mean(), edges[13:15].mean())
    finish(bench)
    assert np.array_equal(
        bench.state.current.selected, (errors >= 10 ** edges[13]) & (errors < 10 ** edges[17])
    )
    assert coloured_like(pixels(panel.histogram), LIGHT.selection).sum() > 500


def test_a_click_selects_one_bar(qtbot, bench, panel):
    drag_over(qtbot, panel.histogram, 2.9, 2.9)
    assert bench.state.selection.tolist() == [COUNT - 1]


def test_hidden_models_are_neither_counted_nor_selected(qtbot, bench, finish, panel):
    bench.state.select(range(0, 100, 2))
    bench.state.isolate()
    finish(bench)
    drag_over(qtbot, panel.histogram, -3.9, 2.9)
    assert panel.histogram.bars.opts["height"].sum() == len(bench.state.selection) == 50


def test_a_decoy_stands_beside_its_reconstruction_and_they_turn_together(
    qtbot, bench, finish, panel
):
    bench.state.select([150])
    finish(bench)
    pool, (decoy,), (rebuilt,) = (
        bench.state.pool,
        panel.decoy.picture.shapes,
        panel.rebuilt.picture.shapes,
    )
    assert rmsd(rebuilt.ca[None], pool.mask[:1], pool.ca[150] * 0.95, pool.mask[0]) < 0.01
    assert np.abs(rebuilt.ca - decoy.ca).max() < 2
    assert panel.strip.column.values == pytest.approx(150 / (COUNT - 1) * np.arange(76) / 10)
    assert panel.strip.line.yData == pytest.approx(np.arange(76) / 20, rel=0.01)
    before = pixels(panel.rebuilt)
    drag(qtbot, panel.decoy, QPoint(20, 80), QPoint(140, 80))
    assert (np.abs(pixels(panel.rebuilt) - before).max(axis=2) > 100).mean() > 0.03


def test_stepping_to_the_next_rank_needs_no_new_job(bench, finish, panel):
    bench.state.select([1])
    finish(bench)
    assert panel.rebuilt.picture.shapes and bench.state.training.model.calls == 1


def test_a_failed_reconstruction_is_explained_and_not_repeated(bench, finish, panel):
    model = bench.state.training.model
    model.problem = "The training process ended."
    bench.state.select([150])
    finish(bench)
    assert (panel.problem.text(), model.calls) == (model.problem, 2)


def test_errors_say_when_they_are_out_of_date(bench, finish, panel):
    bench.state.set_outdated(bench.state.current, Result.TRAINING, "the settings have changed")
    finish(bench)
    assert "the settings have changed" in panel.outdated.text()


def test_a_reconstruction_follows_a_later_choice_of_residues(bench, finish, panel):
    bench.state.replace_pool(bench.state.current, bench.state.pool.take_residues(np.arange(10, 70)))
    finish(bench)
    (decoy,), (rebuilt,) = panel.decoy.picture.shapes, panel.rebuilt.picture.shapes
    assert rebuilt.ca.shape == (60, 3) and np.abs(rebuilt.ca - decoy.ca).max() < 2


def test_a_real_autoencoder_decodes_in_the_worker(
    keras_bench, keras_worker, open_pool, show, finish
):
    training = train(ubiquitin_pool(30), TrainSettings(epochs=2), Job(worker=keras_worker))
    keras_bench.state.set_training(open_pool(keras_bench, training.pool), training)
    keras_bench.state.select([np.argmax(training.pool[ERROR])])
    panel = show(ErrorsPanel(keras_bench))
    finish(keras_bench)
    (decoy,), (rebuilt,) = panel.decoy.picture.shapes, panel.rebuilt.picture.shapes
    assert np.mean((decoy.ca - rebuilt.ca) ** 2) <= training.pool[ERROR].max() + 1e-6
