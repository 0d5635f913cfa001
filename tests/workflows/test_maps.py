import numpy as np
import pytest

from decoygui.embedding.map_settings import MapSettings
from decoygui.embedding.pca import PCA
from decoygui.settings import BadSetting
from decoygui.workflows.maps import code_table, make_map
from tests.hinges import hinged, hinged_pool, with_native

ANGLES = np.linspace(0, 2, 41)


@pytest.mark.parametrize("name", ["pca", "isomap", "tsne"])
def test_the_native_and_new_decoys_land_beside_their_like(name):
    pool = with_native(hinged_pool(ANGLES), hinged([0.5])[0])
    made = make_map(pool, MapSettings(map=name))
    table = code_table(made, [hinged_pool([1.5])])
    assert table["kind"].tolist() == ["decoy"] * 41 + ["placed", "native"]
    codes = table[[f"{name}_1", f"{name}_2"]].to_numpy()
    nearest = [np.linalg.norm(codes[:41] - code, axis=1).argmin() for code in codes[41:]]
    assert ANGLES[nearest] == pytest.approx([1.5, 0.5], abs=0.06)


def test_the_native_never_shapes_a_map():
    pool, settings = hinged_pool(ANGLES), MapSettings(map="isomap")
    labelled = with_native(pool, hinged([4.0])[0])
    assert make_map(labelled, settings).codes == pytest.approx(make_map(pool, settings).codes)


def test_tsne_works_on_the_code_of_the_model_that_it_is_given():
    pool = hinged_pool(ANGLES)
    model = PCA(latent=3).fit(pool)
    made = make_map(pool, MapSettings(map="tsne-autoencoder"), model)
    assert made.model.landmarks_ == pytest.approx(model.transform(pool))
    with pytest.raises(BadSetting):
        make_map(pool, MapSettings(map="isomap"), model)
