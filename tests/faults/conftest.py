import shutil
import tempfile

import pytest

from tests.projects import write_decoys
from tests.ubiquitin import PATH as NATIVE


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    shutil.make_archive(folder / "decoys", "gztar", write_decoys(folder / "decoys"))
    shutil.copy(NATIVE, folder / "native.pdb")
    return folder


@pytest.fixture(autouse=True)
def _workplace(inputs, tmp_path, monkeypatch):
    """The working folder has decoys/, decoys.tar.gz, native.pdb, and the temporary folder tmp/."""
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    (tmp_path / "tmp").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
