from PySide6.QtCore import Qt

from decoygui.embedding.settings import TrainSettings
from decoygui.gui.command_lines import options_for
from decoygui.gui.form import SettingsForm


def test_advanced_settings_unfold_on_a_click(qtbot, show):
    form = show(SettingsForm(TrainSettings()))
    assert form.fields["latent"].isVisible()
    assert not form.fields["epochs"].isVisible()
    qtbot.mouseClick(form.fold, Qt.MouseButton.LeftButton)
    assert form.fields["epochs"].isVisible()


def test_typed_values_become_settings_and_options(qtbot, show):
    form = show(SettingsForm(TrainSettings()))
    qtbot.keyClicks(form.fields["widths"], "64, 16")
    form.fields["recipe"].setCurrentText("paper")
    assert form.settings == TrainSettings(recipe="paper", widths=(64, 16))
    assert options_for(form.settings) == ["--recipe", "paper", "--widths", "64,16"]


def test_a_bad_value_is_explained_and_not_taken(qtbot, show):
    form = show(SettingsForm(TrainSettings()))
    for text in ("many", "0"):
        form.fields["epochs"].setText(text)
        assert form.problem.isVisible()
        assert form.settings.epochs is None
    form.fields["epochs"].clear()
    assert not form.problem.isVisible()
