import numpy as np
import pytest

from decoygui.io import saved
from decoygui.io.output import CannotWrite, replacing
from decoygui.io.saved import BadSavedFile, Saved, read_saved, write_saved


@pytest.fixture
def file(tmp_path):
    write_saved(Saved("scorer", {"layers": [3]}, {"w": np.eye(2)}), tmp_path / "model")
    return tmp_path / "model"


def test_what_was_saved_comes_back(file):
    back = read_saved(file, "scorer")
    assert back.facts == {"layers": [3]}
    assert back.arrays["w"].tolist() == [[1, 0], [0, 1]]


def test_a_file_cut_anywhere_is_a_named_problem(file):
    whole = file.read_bytes()
    for length in range(0, len(whole), 17):
        file.write_bytes(whole[:length])
        with pytest.raises(BadSavedFile):
            read_saved(file, "scorer")


def test_another_kind_or_a_newer_version_is_refused(file, monkeypatch):
    with pytest.raises(BadSavedFile, match="embedding is needed"):
        read_saved(file, "embedding")
    monkeypatch.setattr(saved, "FORMAT_VERSION", 0)
    with pytest.raises(BadSavedFile, match="newer"):
        read_saved(file, "scorer")


def test_pickled_objects_are_never_opened(tmp_path):
    header = '{"format_version": 1, "kind": "scorer", "facts": {}}'
    np.savez(tmp_path / "model.npz", header=header, w=np.array([{}], object))
    with pytest.raises(BadSavedFile):
        read_saved(tmp_path / "model.npz", "scorer")


def test_a_failed_write_leaves_the_old_file_whole(file):
    before = file.read_bytes()
    with pytest.raises(CannotWrite, match="No space"), replacing(file) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert file.read_bytes() == before
    assert list(file.parent.iterdir()) == [file]
