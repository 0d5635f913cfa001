import numpy as np
import pytest

from decoygui.gui.model import form as module
from decoygui.gui.model.form import ModelForm
from decoygui.gui.model.training import TrainingPanel
from tests.gui.using import wait_until
from tests.hinges import hinged_pool
from tests.pools import noisy_pool


def test_the_drawing_and_the_count_follow_the_settings(bench, open_pool, finish, show):
    open_pool(bench, noisy_pool(length=30))
    form = show(ModelForm(bench), (250, 360))
    chosen = {"architecture": "vanilla", "recipe": "paper", "encoder": "identity"}
    for name, value in (chosen | {"decoder": "identity"}).items():
        form.form.fields[name].setCurrentText(value)
    form.form.fields["latent"].setText("5")
    finish(bench)
    assert bench.model_settings.latent == 5
    assert form.diagram.widths == (90, 5, 90)
    assert form.weights.text() == f"{90 * 5 + 5 + 90} weights, tied"


def test_nothing_trains_without_enough_models_or_on_a_bad_entry(bench, open_pool, finish, show):
    form = show(ModelForm(bench))
    open_pool(bench, noisy_pool(5))
    finish(bench)
    assert not any(button.isEnabled() for button in (form.train, form.stop, form.save))
    open_pool(bench, noisy_pool())
    form.form.fields["latent"].setText("two")
    finish(bench)
    form.train.click()
    assert form.form.problem.isVisible()
    assert not bench.jobs.requests


def test_a_map_is_shown_with_the_native_and_takes_added_models(bench, mapped, finish, show):
    form = show(ModelForm(bench))
    bench.state.embedding_wanted.connect((wanted := []).append)
    form.make.click()
    finish(bench)
    codes = mapped.pool.embeddings["isomap"]
    assert wanted == ["isomap"]
    assert np.linalg.norm(codes - mapped.native_codes["isomap"], axis=1).argmin() in (9, 10, 11)
    assert not form.place.isVisible()

    bench.state.replace_pool(mapped, hinged_pool([*np.linspace(0, 2, 41), 1.0]))
    finish(bench)
    form.place.click()
    finish(bench)
    assert mapped.pool.embeddings["isomap"][[*range(41), 41]] == pytest.approx(
        codes[[*range(41), 20]], abs=1
    )
    assert not form.place.isVisible()


def test_a_stopped_training_is_kept_saved_and_opened(
    keras_bench, open_pool, pool, finish, show, monkeypatch, tmp_path
):
    bench, path = keras_bench, tmp_path / "hinge.model"
    monkeypatch.setattr(module, "ask_to_save", lambda *_: path)
    monkeypatch.setattr(module, "ask_to_open", lambda *_: [path])
    trained = open_pool(bench, pool)
    form, panel = show(ModelForm(bench)), show(TrainingPanel(bench))
    form.form.fields["recipe"].setCurrentText("paper")
    form.form.fields["architecture"].setCurrentText("vanilla")
    form.form.fields["epochs"].setText("100000")
    form.train.click()
    wait_until(lambda: "Epoch" in panel.summary.text())
    form.stop.click()
    finish(bench)
    history = trained.training.history
    assert 0 < len(history) < 100_000
    assert panel.curves["validation"].yData.tolist() == [each.validation_mse for each in history]
    assert panel.curves["PCA on validation"].yData.tolist() == [history[0].pca_mse] * 2
    assert f"{trained.training.test_mse:.3g} Å²" in panel.summary.text()

    form.save.click()
    finish(bench)
    opened = open_pool(bench, pool)
    form.open.click()
    finish(bench)
    assert opened.pool.embeddings["autoencoder"] == pytest.approx(
        trained.pool.embeddings["autoencoder"]
    )
    assert opened.native_codes.keys() == {"autoencoder", "pca"}
    assert "opened from a file" in panel.summary.text()

    path.write_text("no model")
    form.open.click()
    finish(bench)
    assert str(path) in form.problem.text()
