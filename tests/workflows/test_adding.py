import pandas as pd
import pytest

import decoygui
from tests.commands import run, table
from tests.projects import marked_project, write_decoys
from tests.ubiquitin import PATH as NATIVE


@pytest.mark.parametrize("residues", [None, "3-18"])
def test_models_added_to_a_project_are_ranked_as_if_they_had_been_there(tmp_path, residues):
    folder, path = write_decoys(tmp_path / "decoys"), tmp_path / "a.decoyproj"
    decoygui.save_project(marked_project(folder, native=NATIVE, residues=residues), path)
    write_decoys(folder, range(24, 28))
    assert run("rank", path, "--add", folder, "--method", "consensus", "-o", path).exit_code == 0

    added = table("export", path)
    expected = decoygui.table_of(
        decoygui.rank(decoygui.load(folder, NATIVE, (), residues), "consensus")
    )
    same = ["model", "score", "gdt_ts"]
    pd.testing.assert_frame_equal(added[same], expected[same], check_dtype=False)
    marks = added.set_index("model")["flag"].dropna().to_dict()
    assert marks == {"model_22.pdb": "flagged", "model_23.pdb": "rejected"}
    assert len(decoygui.load(path, residues="1-20").residues) == 20
    assert "No new model" in run("rank", path, "--add", folder, "--method", "consensus").stderr
