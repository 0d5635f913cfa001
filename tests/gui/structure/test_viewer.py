from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage

from decoygui.gui.colouring import rgba
from decoygui.gui.structure import picture, renderers
from decoygui.gui.structure.facets import FacetRenderer
from decoygui.gui.structure.scene import Shape
from decoygui.gui.structure.viewer import StructureViewer
from decoygui.gui.theme import DARK, apply_theme
from decoygui.residues import Residues
from tests.gui.pixels import coloured_like, drag, hover, pixels
from tests.gui.using import settle
from tests.ubiquitin import ubiquitin

RED, BLUE = "#ff0000", "#0000ff"


def shape_of(colour, ca=None, mask=None):
    ca = ubiquitin() if ca is None else ca
    mask = np.ones(len(ca), bool) if mask is None else mask
    return Shape(Residues.single_chain("A" * len(ca)), ca, mask, rgba([colour] * len(ca)))


def places(viewer, ca):
    x, y, _ = np.rint(viewer.camera.project(ca, viewer.size())).astype(int).T
    return y, x


@pytest.fixture(params=["OpenGL", "facets"])
def viewer(request, show, monkeypatch):
    if request.param == "facets":
        monkeypatch.setattr(picture, "best_renderer", FacetRenderer)
    elif isinstance(renderers.best_renderer(), FacetRenderer):
        pytest.skip("needs OpenGL")
    viewer = show(StructureViewer("test"), (400, 300))
    viewer.show_shapes([shape_of(RED)])
    viewer.fit()
    return viewer


def test_the_cartoon_is_lit_and_lies_where_the_camera_says(viewer):
    rgb = pixels(viewer)
    red = coloured_like(rgb, RED)
    assert red[places(viewer, ubiquitin()[23:33])].all()
    assert 0.05 < red.mean() < 0.4
    assert not red[[0, -1]].any() and not red[:, [0, -1]].any()
    assert len(np.unique(rgb[red][:, 0])) > 40


def test_what_is_nearer_hides_what_is_behind(viewer):
    nearer = (ubiquitin() + 50 * viewer.camera.axes[2]).astype(np.float32)
    for shapes in (
        [shape_of(BLUE, nearer), shape_of(RED)],
        [shape_of(RED), shape_of(BLUE, nearer)],
    ):
        viewer.show_shapes(shapes)
        rgb = pixels(viewer)
        assert coloured_like(rgb, BLUE).sum() > 100 * coloured_like(rgb, RED).sum()


def test_a_gap_is_not_drawn(viewer):
    viewer.show_shapes([shape_of(RED, mask=np.arange(76) < 72)])
    assert (pixels(viewer)[places(viewer, ubiquitin()[75:])] == 255).all()


def test_dragging_right_turns_the_near_side_right_without_mirroring(qtbot, viewer):
    near, before = viewer.camera.centre + 10 * viewer.camera.axes[2:], pixels(viewer)
    drag(qtbot, viewer, QPoint(100, 100), QPoint(220, 100))
    x, y, _ = viewer.camera.project(near, viewer.size())[0]
    assert x > 220 and y == pytest.approx(150, abs=0.1)
    assert np.linalg.det(viewer.camera.axes) == pytest.approx(1)
    assert (np.abs(pixels(viewer) - before).max(axis=2) > 100).mean() > 0.05


def test_keys_zoom_and_home_fits_again(qtbot, viewer):
    def area():
        return coloured_like(pixels(viewer), RED).sum()

    before = area()
    qtbot.keyClicks(viewer, "--")
    assert area() < 0.65 * before
    qtbot.keyClick(viewer, Qt.Key.Key_Home)
    assert area() == pytest.approx(before, rel=0.2)


def test_hovering_names_the_residue(qtbot, viewer):
    y, x = places(viewer, ubiquitin()[75:])
    with qtbot.waitSignal(viewer.hovered, check_params_cb=lambda position: position == 75):
        hover(viewer, QPoint(x[0], y[0]))


def test_the_background_follows_the_theme(viewer):
    assert (pixels(viewer)[150, 3] == 255).all()
    apply_theme("dark")
    settle()
    assert (pixels(viewer)[150, 3] == rgba([DARK.base])[0, :3]).all()


def test_the_saved_picture_is_large_and_shows_the_cartoon(viewer, tmp_path):
    viewer.save(tmp_path / "view.png")
    image = QImage(str(tmp_path / "view.png"))
    assert (image.width(), image.height()) == (2000, 1500)
    y, x = places(viewer, ubiquitin()[27:28])
    assert image.pixelColor(5 * x[0], 5 * y[0]).hsvHue() == 0


def test_the_saved_drawing_holds_the_cartoon_and_its_caption_as_text(viewer, tmp_path):
    viewer.caption = ["a & b"]
    viewer.save(tmp_path / "view.svg")
    drawing = ElementTree.parse(tmp_path / "view.svg").getroot()
    assert drawing.find(".//{*}image") is not None
    assert "a & b" in "".join(drawing.itertext())


def test_opengl_can_be_switched_off(monkeypatch):
    monkeypatch.setenv("DECOYGUI_NO_OPENGL", "1")
    assert isinstance(renderers.best_renderer.__wrapped__(), FacetRenderer)
