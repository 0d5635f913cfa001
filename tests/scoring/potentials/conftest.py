from importlib.resources import files

import pytest

from decoygui.io.loading import read_structure


@pytest.fixture(scope="module")
def ubiquitin():
    """Its residues and heavy atoms."""
    return read_structure(files("decoygui") / "resources" / "1ubi.pdb")
