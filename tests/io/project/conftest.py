import pytest

from tests.projects import write_decoys


@pytest.fixture
def folder(tmp_path):
    return write_decoys(tmp_path / "here" / "decoys")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "here" / "work.decoyproj"
