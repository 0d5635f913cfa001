import numpy as np
import pytest

from decoygui.embedding.map_settings import MapSettings
from decoygui.gui.model import actions
from tests.hinges import hinged, hinged_pool, with_native


@pytest.fixture
def pool():
    return with_native(hinged_pool(np.linspace(0, 2, 41)), hinged([0.5])[0])


@pytest.fixture
def mapped(bench, open_pool, finish, pool):
    """The current pool, with a PCA map."""
    entry = open_pool(bench, pool)
    actions.make_map(bench, entry, MapSettings(map="pca"))
    finish(bench)
    return entry
