import json
import zipfile

import numpy as np
import pytest

from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.saving import open_model
from decoygui.workflows.export import export_encoder
from tests.hinges import two_hinge_pool
from tests.pools import pool_of


@pytest.mark.parametrize(
    "settings",
    [{"refine": False}, {"recipe": "paper", "architecture": "vanilla", "encoder": "sigmoid"}],
)
def test_plain_keras_gives_the_same_codes_from_models_in_any_pose(settings, tmp_path):
    pool = two_hinge_pool(40)
    model = Autoencoder(epochs=2, **settings).fit(pool)
    export_encoder(model, tmp_path / "encoder.keras")
    import keras

    with zipfile.ZipFile(tmp_path / "encoder.keras") as archive:
        layers = json.loads(archive.read("config.json"))["config"]["layers"]
    assert all(layer["module"].startswith("keras") for layer in layers)
    with_mirrors = pool_of(np.concatenate([pool.ca, -pool.ca]))
    codes = keras.saving.load_model(tmp_path / "encoder.keras")(with_mirrors.ca)
    np.testing.assert_allclose(codes.numpy(), model.transform(with_mirrors), atol=2e-3)
    again = open_model(tmp_path / "encoder.keras")
    np.testing.assert_array_equal(again.transform(pool), model.transform(pool))
