import gemmi
import numpy as np
import pytest

from decoygui.embedding.map_settings import MapSettings
from decoygui.gui.model import actions
from decoygui.gui.model import walk as module
from decoygui.gui.model.walk import WalkPanel
from tests.gui.using import wait_until
from tests.pools import noisy_pool


@pytest.fixture
def panel(bench, mapped, show, finish):
    panel = show(WalkPanel(bench), (360, 600))
    finish(bench)
    return panel


def test_a_hidden_panel_leaves_no_path_in_the_landscape(bench, mapped, panel, finish):
    panel.refresh_soon()
    panel.hide()
    finish(bench)
    assert mapped.walk_path is None


def test_a_drawn_line_is_hopped_selected_and_exported(
    bench, mapped, panel, finish, monkeypatch, tmp_path
):
    monkeypatch.setattr(module, "ask_to_save", lambda *_: tmp_path / "walk.pdb")
    panel.steps.setValue(3)
    mapped.line = ("pca", (1, 0), mapped.pool.embeddings["pca"][[14, 10], ::-1])
    bench.state.line_drawn.emit()
    finish(bench)
    assert panel.player.walk.rows.tolist() == [14, 12, 10]
    panel.player.slider.setValue(2)
    panel.select.click()
    panel.export.click()
    finish(bench)
    assert (bench.state.selection.tolist(), bench.state.row) == ([10, 12, 14], 10)
    assert len(gemmi.read_structure(str(tmp_path / "walk.pdb"))) == 3


def test_playing_goes_to_and_fro_and_the_landscape_follows(bench, mapped, panel, finish):
    panel.kind.setCurrentText("deform")
    panel.through.setCurrentText("native")
    panel.steps.setValue(3)
    finish(bench)
    assert panel.player.walk.points[1] == pytest.approx(mapped.native_codes["pca"])
    frames = []
    bench.state.walk_changed.connect(
        lambda: frames.append(mapped.walk_path and mapped.walk_path[2])
    )
    panel.player.play.click()
    wait_until(lambda: len(frames) >= 5)
    assert frames[:5] == [1, 2, 1, 0, 1]
    panel.hide()
    assert mapped.walk_path is None
    assert not panel.player.play.isChecked()


def test_a_typed_point_is_decoded_and_a_bad_one_explained(bench, panel, finish):
    panel.kind.setCurrentText("decode")
    panel.along.setCurrentText("a line")
    for text, said in (("left", "not a point"), ("1, 2, 3", "no axis 3"), ("1.5, -2", "")):
        panel.start.setText(text)
        panel.start.editingFinished.emit()
        finish(bench)
        assert said in panel.player.viewer.empty_text
        assert panel.export.isEnabled() == (not said)
    assert np.array_equal(panel.player.walk.points, [[1.5, -2]])


def test_only_what_a_map_can_do_is_offered(bench, mapped, panel, finish, open_pool):
    panel.kind.setCurrentText("deform")
    actions.make_map(bench, mapped, MapSettings(map="isomap"))
    finish(bench)
    panel.space.setCurrentText("isomap")
    finish(bench)
    assert panel.kind.count() == 1
    assert panel.player.walk.title == "Decoys along isomap axis 1"
    open_pool(bench, noisy_pool())
    finish(bench)
    assert panel.player.walk is None
    assert not panel.space.isEnabled()
