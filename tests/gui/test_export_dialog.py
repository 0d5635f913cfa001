import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from shiboken6 import isValid

from decoygui.columns import Column, Role
from decoygui.gui import exporting
from decoygui.gui.export_dialog import ExportDialog
from decoygui.gui.open_pool import Flag
from tests.gui.using import answering, made_up_pool, pick


@pytest.fixture
def entry(bench, open_pool):
    return open_pool(bench, made_up_pool())


@pytest.fixture
def dialog(bench, entry):
    """``dialog(kind)`` is the dialog with that kind chosen."""
    made = ExportDialog(bench)

    def choose(kind):
        made.kinds.setCurrentItem(made.kinds.findItems(kind, Qt.MatchFlag.MatchExactly)[0])
        return made

    yield choose
    if isValid(made):  # it deletes itself after an export
        made.reject()


def test_the_selection_goes_to_a_new_folder(bench, dialog, finish, tmp_path):
    bench.state.select(np.array([3, 7]))
    shown = dialog("Superposed PDB files")
    pick(shown.which, "The selected models")
    with answering(tmp_path / "picked"):
        shown.go.click()
    finish(bench)
    names = sorted(path.name for path in (tmp_path / "picked").glob("*.pdb"))
    assert names == ["m1_model_7.pdb", "m2_model_3.pdb"]
    assert (bench.history[-1].title, bench.history[-1].command) == ("Exporting to picked", "")


def test_isolated_models_are_offered_although_the_keys_have_moved_the_selection(
    bench, entry, finish, tmp_path
):
    bench.state.select([3, 7])
    bench.state.isolate()
    bench.state.select([7])
    shown = ExportDialog(bench, kind="List of tags")
    with answering(tmp_path / "picked"):
        shown.go.click()
    finish(bench)
    assert (tmp_path / "picked.tags").read_text().split() == ["model_7.pdb", "model_3.pdb"]


def test_a_list_of_flagged_tags_does_not_count_as_saving_the_flags(
    bench, entry, dialog, finish, tmp_path
):
    bench.state.flag({entry: np.array([2])}, Flag.FLAGGED)
    shown = dialog("List of tags")
    pick(shown.which, "The flagged models")
    with answering(tmp_path / "flagged"):
        shown.go.click()
    finish(bench)
    assert (tmp_path / "flagged.tags").read_text() == "model_2.pdb\n"
    assert entry.unexported_marks[2]


def test_codes_never_replace_a_joined_table(bench, entry, dialog, finish, tmp_path):
    entry.tables.append(tmp_path / "scores.csv")
    entry.tables[0].write_text("mine")
    exporting.export_codes(bench, entry, "pca", entry.tables[0])
    with answering(tmp_path / "codes"):
        dialog("Latent codes").go.click()
    finish(bench)
    assert entry.tables[0].read_text() == "mine"
    assert (tmp_path / "codes.csv").read_text().startswith("pool,model,pca_1,pca_2\n")


def test_the_residues_of_the_models_in_view_are_written(bench, entry, dialog, tmp_path):
    plddt = Column("plddt", np.arange(240.0).reshape(20, 12), Role.SCORE)
    bench.state.replace_pool(entry, entry.pool.with_columns(plddt))
    bench.state.select([3])
    bench.state.isolate()
    with answering(tmp_path / "residues"):
        dialog("Residue values").go.click()
    bench.finish()
    assert pd.read_csv(tmp_path / "residues.csv")["plddt"].tolist() == list(range(36, 48))


def test_what_cannot_be_exported_yet_says_why(dialog):
    assert dialog("Report").go.isEnabled()
    shown = dialog("Encoder")
    assert not shown.go.isEnabled()
    assert shown.obstacle.text()
