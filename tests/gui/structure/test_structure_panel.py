import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from scipy.spatial.distance import cdist

from decoygui.columns import Column, Role
from decoygui.gui.colouring import CATEGORIES
from decoygui.gui.structure.panel import MOST_MODELS, StructurePanel
from decoygui.native import Native
from decoygui.problems import Problem
from tests.gui.pixels import coloured_like, drag, hover, pixels, place
from tests.gui.using import pick
from tests.pools import pool_of, random_chain
from tests.ubiquitin import in_two_chains, ubiquitin, ubiquitin_pool

SURE, UNSURE = "#0053d6", "#ff7d45"


@pytest.fixture
def panel_on(bench, show, open_pool, finish):
    def panel_on(pool, *selection):
        open_pool(bench, pool)
        bench.state.select(selection)
        panel = show(StructurePanel(bench), (380, 660))
        finish(bench)
        return panel

    return panel_on


@pytest.fixture
def choose(bench, finish):
    def choose(choice, text):
        pick(choice, text)
        finish(bench)

    return choose


def with_plddt(pool):
    plddt = np.tile(np.where(np.arange(76) < 60, 95.0, 30.0), (len(pool), 1))
    return pool.with_columns(Column("plddt", plddt, Role.SCORE))


def with_native(pool, ca):
    atoms = np.repeat(ca[:, None], 14, axis=1)
    return replace(pool, native=Native("1ubi", pool.residues, atoms, np.arange(len(ca))))


class Predictions:
    def pae(self, row):
        self.thread = threading.current_thread()
        if row == 2:
            raise Problem("pae_2.json is cut short.")
        return np.tile(np.arange(76) / 4, (76, 1)) if row == 0 else None


def test_an_empty_panel_says_what_to_do(bench, show, finish):
    panel = show(StructurePanel(bench))
    finish(bench)
    assert "drop" in panel.viewer.empty_text
    assert not panel.colour.isEnabled()


def test_the_best_model_shows_before_anything_is_selected(panel_on):
    pool = ubiquitin_pool()
    panel = panel_on(pool.with_columns(Column("rank", pool["rank"][::-1], Role.SCORE)))
    assert panel.viewer.caption[0] == "model_11.pdb"
    assert len(panel.viewer.picture.shapes) == 1


def test_the_selection_lies_over_the_native(panel_on):
    panel = panel_on(with_native(ubiquitin_pool(), ubiquitin()), 4, 9)
    assert len(panel.viewer.picture.shapes) == 3
    for shape in panel.viewer.picture.shapes:
        np.testing.assert_allclose(shape.ca[:70], ubiquitin()[:70], atol=0.3)
    assert [name for name, _ in panel.viewer.legend.swatches] == ["5", "10", "native"]
    above_the_legend = pixels(panel.viewer)[:-50]
    assert all(coloured_like(above_the_legend, colour).sum() > 200 for colour in CATEGORIES[:2])


def test_identical_chains_in_another_order_still_fit_the_native(panel_on):
    dimer = np.concatenate([ubiquitin(), ubiquitin() + np.array([30, 0, 0])])
    pool = in_two_chains(pool_of([np.roll(dimer, 76, axis=0)]), 76)
    residues = replace(pool.residues, sequence=pool.residues.sequence[:76] * 2)
    panel = panel_on(with_native(replace(pool, residues=residues), dimer))
    assert panel.viewer.caption[1].startswith("RMSD 0.0")
    assert panel.strip.column.values.max() < 0.01


def test_a_large_selection_shows_its_best_few(panel_on):
    panel = panel_on(ubiquitin_pool(), *range(2, 12))
    names = [name for name, _ in panel.viewer.legend.swatches]
    assert names == [*map(str, range(3, 3 + MOST_MODELS)), "best model"]


def test_the_camera_holds_still_from_model_to_model(qtbot, bench, finish, panel_on):
    panel = panel_on(ubiquitin_pool(), 1)
    drag(qtbot, panel.viewer, QPoint(100, 100), QPoint(160, 130))
    before = panel.viewer.camera.project(panel.viewer.picture.shapes[0].ca[:70], panel.size())
    bench.state.select([7])
    finish(bench)
    after = panel.viewer.camera.project(panel.viewer.picture.shapes[0].ca[:70], panel.size())
    assert panel.viewer.caption[0] == "model_7.pdb"
    np.testing.assert_allclose(after, before, atol=3)


def test_plddt_colours_the_cartoon_and_the_strip_in_alphafolds_bands(panel_on):
    panel = panel_on(with_plddt(ubiquitin_pool()))
    cartoon = pixels(panel.viewer)[:-50]
    assert coloured_like(cartoon, SURE).sum() > coloured_like(cartoon, UNSURE).sum() > 200
    strip = pixels(panel.strip)
    for position, height, colour in [(10, 80, SURE), (70, 15, UNSURE), (70, 60, "#ffffff")]:
        point = place(panel.strip, position, height)
        assert bytes(strip[point.y(), point.x()].tolist()).hex() == colour[1:]


def test_a_model_with_no_plddt_is_coloured_by_its_predicted_lddt(bench, finish, panel_on):
    pool = with_plddt(ubiquitin_pool())
    pool.residue_columns["plddt"].values[3] = np.nan
    panel = panel_on(pool.with_columns(Column("local_lddt", np.full((12, 76), 0.4), Role.SCORE)))
    assert panel.viewer.legend.title == "pLDDT"
    bench.state.select([3])
    finish(bench)
    assert (panel.viewer.legend.title, panel.strip.column.name) == ("predicted lDDT", "local_lddt")


def test_the_strip_and_the_map_are_saved_as_drawings(panel_on, tmp_path):
    panel = panel_on(with_plddt(ubiquitin_pool()))
    for plot, text in [(panel.strip, "pLDDT"), (panel.map, "30 Å")]:
        plot.save(tmp_path / "plot.svg")
        drawing = (tmp_path / "plot.svg").read_text(encoding="utf-8")
        assert text in drawing and "<image" in drawing


def test_a_chosen_colour_outlasts_a_pool_without_it(bench, finish, open_pool, panel_on, choose):
    pool = ubiquitin_pool()
    panel = panel_on(pool.with_columns(Column("mine", np.ones((12, 76)), Role.SCORE)))
    choose(panel.colour, "mine")
    open_pool(bench, pool)
    finish(bench)
    assert panel.colour.currentText() == "automatic"
    bench.state.show(bench.state.pools[0])
    finish(bench)
    assert panel.viewer.legend.title == panel.strip.column.name == "mine"


def test_a_complex_is_coloured_by_chain(panel_on):
    panel = panel_on(in_two_chains(ubiquitin_pool(), 40))
    cartoon = pixels(panel.viewer)[:-50]
    assert all(coloured_like(cartoon, colour).sum() > 500 for colour in CATEGORIES[:2])


def test_hovering_over_the_strip_reads_a_residue_and_rings_it(panel_on):
    pool = with_plddt(ubiquitin_pool())
    panel = panel_on(pool)
    ring = coloured_like(pixels(panel.viewer), "#e0218a").sum()
    hover(panel.strip.viewport(), place(panel.strip, 27.5, 50))
    assert panel.readout.text() == f"{pool.residues.label(27)}, helix, pLDDT 95"
    assert coloured_like(pixels(panel.viewer), "#e0218a").sum() > ring + 20


def test_the_maps_show_distances_and_their_difference(panel_on, choose):
    pool = ubiquitin_pool()
    panel = panel_on(pool, 11)
    own, best = (cdist(pool.ca[row], pool.ca[row]) for row in (11, 0))
    np.testing.assert_allclose(panel.map.pairs.values, own, atol=1e-3)
    choose(panel.map_kind, "Difference")
    np.testing.assert_allclose(panel.map.pairs.values, own - best, atol=1e-3)
    hover(panel.map.viewport(), place(panel.map, 10.5, 74.5))
    assert panel.readout.text().endswith(f"difference {(own - best)[74, 10]:.1f} Å")


def test_the_pae_is_read_off_the_windows_thread(bench, finish, panel_on, choose):
    pool = replace(ubiquitin_pool(), originals=Predictions())
    panel = panel_on(pool)
    choose(panel.map_kind, "PAE")
    assert pool.originals.thread is not threading.main_thread()
    hover(panel.map.viewport(), place(panel.map, 40.5, 8.5))
    assert panel.readout.text().endswith("PAE 10.0 Å")
    bench.state.select([1])
    finish(bench)
    assert "No PAE" in panel.map.empty_text


def test_a_broken_pae_is_explained_in_place_of_the_map(panel_on, choose):
    panel = panel_on(replace(ubiquitin_pool(), originals=Predictions()), 2)
    choose(panel.map_kind, "PAE")
    assert panel.map.empty_text == "pae_2.json is cut short."


def test_the_reference_can_be_hidden(qtbot, bench, finish, panel_on):
    panel = panel_on(ubiquitin_pool(), 3)
    qtbot.keyClick(panel.over, Qt.Key.Key_Space)
    finish(bench)
    assert len(panel.viewer.picture.shapes) == 1


@pytest.mark.parametrize("length", [20, 2000])
def test_partial_models_of_any_length_are_drawn(panel_on, length):
    mask = np.ones((2, length), bool)
    mask[0, length // 2 :] = mask[1, : length // 2] = False
    panel = panel_on(pool_of([random_chain(length)] * 2, mask), 1)
    assert panel.viewer.caption[1].startswith("No residues in common")
    assert (np.ptp(pixels(panel.viewer)[50:-50], axis=2) > 50).mean() > 0.003
    assert np.isnan(panel.map.pairs.values).mean() == 0.75


def test_importing_the_panels_leaves_the_slow_libraries_alone():
    panels = ["structure.panel", "errors.panel", "scorers.fit_panel", "scorers.evaluate_panel"]
    code = (
        f"import sys, {', '.join(f'decoygui.gui.{name}' for name in panels)}; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"OpenGL", "numba", "scipy", "pandas", "sklearn", "keras"}.isdisjoint(loaded)
