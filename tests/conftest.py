from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real decoys beside the checkout. Tests that need it skip without it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture(autouse=True)
def _commands_train_here(monkeypatch):
    """A worker for each command would import TensorFlow again. tests/faults runs real ones."""
    monkeypatch.setattr("decoygui.cli.terminal.new_worker", nullcontext)
