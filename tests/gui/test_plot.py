from xml.etree import ElementTree

from PySide6.QtGui import QImage

from decoygui.gui.controls import Label
from decoygui.gui.plot import Plot
from decoygui.gui.theme import DARK, LIGHT, apply_theme


def test_plots_and_labels_follow_the_theme(qapp, show):
    plot, label = show(Plot("loss", "epoch", "error")), show(Label("hint", "muted"))
    assert plot.grab().toImage().pixelColor(400, 200).name() == LIGHT.base
    apply_theme("dark")
    qapp.processEvents()
    assert plot.grab().toImage().pixelColor(400, 200).name() == DARK.base
    assert label.palette().windowText().color().name() == DARK.muted


def test_a_plot_is_saved_as_png_and_svg(show, tmp_path):
    plot = show(Plot("loss", "epoch", "a <b>name</b>"))
    plot.plot([0, 1], [0, 0], pen={"color": "#ff0000", "width": 9})
    plot.save(tmp_path / "loss.png")
    plot.save(tmp_path / "loss.svg")
    image = QImage(tmp_path / "loss.png")
    middle = image.width() // 2
    assert "#ff0000" in {image.pixelColor(middle, y).name() for y in range(image.height())}
    assert "a <b>name</b>" in "".join(ElementTree.parse(tmp_path / "loss.svg").getroot().itertext())
