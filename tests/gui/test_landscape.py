import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage

from decoygui.columns import Column, Role
from decoygui.embedding.history import Epoch
from decoygui.gui.colouring import colour_column, colour_map
from decoygui.gui.landscape import raster
from decoygui.gui.landscape.gestures import Tool
from decoygui.gui.landscape.panel import COLUMNS, DENSITY, LandscapePanel
from decoygui.gui.open_pool import Result
from decoygui.gui.theme import apply_theme
from tests.gui.pixels import hover, pixels, place
from tests.gui.using import LEFT, NO_KEYS, made_up_pool, pick, settle, wait_until


@pytest.fixture
def landscape(bench, show, open_pool):
    open_pool(bench, made_up_pool())
    return show(LandscapePanel(bench))


def drag(qtbot, scatter, corners, keys=NO_KEYS):
    points = [place(scatter, *corner) for corner in corners]
    qtbot.mousePress(scatter.viewport(), LEFT, keys, points[0])
    for point in points[1:]:
        qtbot.mouseMove(scatter.viewport(), point)
    qtbot.mouseRelease(scatter.viewport(), LEFT, keys, points[-1])
    settle()


def colour_at(scatter, x, y):
    point = place(scatter, x, y)
    return pixels(scatter.viewport())[point.y(), point.x()].tolist()


def test_hover_names_a_model_and_a_click_selects_it(qtbot, bench, landscape):
    scatter, view = landscape.scatter, landscape.scatter.viewport()
    hover(view, place(scatter, 2, 1))
    assert landscape.hint.text().startswith("model_7.pdb")
    qtbot.mouseClick(view, LEFT, pos=place(scatter, 2, 1))
    qtbot.mouseClick(view, LEFT, Qt.KeyboardModifier.ShiftModifier, place(scatter, 0, 2))
    assert (bench.state.selection.tolist(), bench.state.row) == ([7, 10], 10)
    qtbot.mouseClick(view, LEFT, pos=place(scatter, 2.5, 2.5))
    assert not len(bench.state.selection)


def test_a_lasso_selects_what_it_encloses_and_shift_adds(qtbot, bench, landscape):
    drag(qtbot, landscape.scatter, [(0.5, 0.5), (3.1, 0.5), (0.5, 3.1)])
    assert bench.state.selection.tolist() == [6, 7, 11]
    square = [(3.5, 1.5), (4.1, 1.5), (4.1, 2.5), (3.5, 2.5)]
    drag(qtbot, landscape.scatter, square, Qt.KeyboardModifier.ShiftModifier)
    assert bench.state.selection.tolist() == [6, 7, 11, 14]


def test_a_drawn_line_is_kept_for_walks(qtbot, bench, landscape):
    qtbot.mouseClick(landscape.tools[Tool.LINE], LEFT)
    with qtbot.waitSignal(bench.state.line_drawn):
        drag(qtbot, landscape.scatter, [(0, 0), (1, 2), (4, 3)])
    space, axes, ends = bench.state.current.line
    assert (space, axes) == ("pca", (0, 1))
    assert ends == pytest.approx(np.array([[0, 0], [4, 3]]), abs=0.02)


def test_any_two_columns_make_a_funnel_that_leaves_out_empty_values(landscape):
    pick(landscape.space, COLUMNS)
    pick(landscape.x_axis, "score")
    pick(landscape.y_axis, "energy")
    assert landscape.scatter.points[:, 8].tolist() == pytest.approx([0.4, -2])
    assert 2 not in landscape.scatter.rows
    assert not landscape.tools[Tool.LINE].isEnabled()


@pytest.mark.parametrize("count", [20, 5000])
def test_few_points_and_many_take_the_colours_of_the_map(bench, show, open_pool, tmp_path, count):
    pool, third = made_up_pool(count), np.arange(count) % 3
    codes = np.stack([third, third**2], axis=1).astype(np.float32)
    codes[-5:] = 1, 3  # the top picks have markers of their own
    pool = pool.with_embedding("pca", codes).with_columns(Column("third", third, Role.SCORE))
    open_pool(bench, pool)
    landscape = show(LandscapePanel(bench))
    pick(landscape.colour_by, "third")
    ends = colour_map()[[0, -1], :3].tolist()
    assert [colour_at(landscape.scatter, 0, 0), colour_at(landscape.scatter, 2, 4)] == ends
    landscape.scatter.save(tmp_path / "landscape.png")
    spot = place(landscape.scatter, 2, 4) * 3
    assert list(QImage(tmp_path / "landscape.png").pixelColor(spot).getRgb()[:3]) == ends[1]

    pick(landscape.colour_by, DENSITY)
    assert (pixels(landscape.scatter)[:, :-120] == ends[1]).all(axis=2).any()


def test_the_lowest_values_can_be_seen_once_the_theme_turns_dark(landscape):
    light = colour_at(landscape.scatter, 0, 0)
    apply_theme("dark")
    settle()
    assert light[1] < 10 and colour_at(landscape.scatter, 0, 0)[1] > 80


def test_the_landscape_moves_while_a_model_learns(bench, landscape, finish):
    def learn(job):
        job.publish(Epoch(1, 9, 1, 1, 1, np.array([3, 4]), np.array([[7.0, 8], [9, 10]])))
        job.cancelled.wait()

    request = bench.jobs.submit("Training", learn, print, entry=bench.state.current, topic="train")
    wait_until(lambda: request.events)
    assert landscape.space.currentText() == "autoencoder"
    assert landscape.scatter.points[:, landscape.scatter.rows].tolist() == [[7, 9], [8, 10]]
    bench.jobs.cancel_all()
    finish(bench)
    assert (landscape.space.currentText(), len(landscape.scatter.rows)) == ("pca", 20)


def test_a_map_of_other_models_is_marked_out_of_date(bench, landscape):
    state = bench.state
    state.replace_pool(state.current, state.pool, Result.LANDSCAPE)
    state.replace_pool(state.current, state.pool.take(np.arange(1, 20)))
    settle()
    assert landscape.outdated.isVisible()


@pytest.mark.parametrize("radius", [0.5, 1.5, 2.5, 4.2])
def test_each_pixel_shows_the_last_point_that_covers_it(radius):
    points = np.random.default_rng(0).uniform(-2, 32, (2, 60)).astype(np.float32)
    expected, (y, x) = np.zeros((20, 30), int), np.mgrid[:20, :30]
    for number, (across, up) in enumerate(np.floor(points.T), 1):
        if 0 <= across < 30 and 0 <= up < 20:
            expected[np.hypot(x - across, y - up) <= radius] = number
    assert (raster.topmost(points, QRectF(0, 0, 30, 20), 30, 20, radius) == expected).all()


def test_one_wild_value_does_not_flatten_the_colours_and_empty_ones_are_grey():
    values = np.append(np.linspace(0, 1, 200), [1e9, np.nan, np.inf])
    colouring = colour_column(Column("energy", values, Role.SCORE))
    assert len(set(colouring.indices)) > 150
    assert np.ptp(colouring.palette[colouring.indices[-2], :3]) < 20
