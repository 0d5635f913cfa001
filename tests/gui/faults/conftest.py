import shutil

import numpy as np
import pytest

from decoygui.gui.open_pool import Flag
from tests.gui.using import drop


@pytest.fixture
def folder(decoy_folder, tmp_path):
    """The models, under a name that is hard on careless quoting and encoding."""
    return shutil.copytree(decoy_folder, tmp_path / "моделі 蛋白, 'a&b' %1")


@pytest.fixture
def out(tmp_path):
    (folder := tmp_path / "résultats 結果").mkdir()
    return folder


@pytest.fixture
def entry(window, folder):
    """A pool that is ranked, and has a flag and a note. These must outlast the test."""
    drop(window, folder)
    window.bench.finish()
    state, rows = (
        window.bench.state,
        np.flatnonzero(window.bench.state.pool.models == "model_3.pdb"),
    )
    entry = state.current
    state.flag({entry: rows}, Flag.FLAGGED)
    state.write_note({entry: rows}, "добре, 0,5")
    yield entry
    assert entry in state.pools
    assert entry.pool.models[entry.flags == Flag.FLAGGED].tolist() == ["model_3.pdb"]
    assert entry.notes[entry.flags == Flag.FLAGGED].tolist() == ["добре, 0,5"]
