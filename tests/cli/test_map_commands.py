import io

import gemmi
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from decoygui.cli import embed, rank, walk
from decoygui.io.pdb_writing import write_pdb
from decoygui.workflows.walks import CannotWalk
from tests.hinges import hinged_pool


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    """Twenty decoys by rising angle, with a new one like the 4th and a native like the 16th."""
    pool = hinged_pool([*np.arange(20) / 10, 0.3, 1.5], noise=0.01)
    names = [*(f"decoys/{row:02}.pdb" for row in range(20)), "new.pdb", "native.pdb"]
    for row, name in enumerate(names):
        write_pdb(tmp_path / name, pool.residues, pool.atoms([row]))
    monkeypatch.chdir(tmp_path)


def run(module, words):
    return CliRunner().invoke(module.command, words.split())


def test_embed_places_new_models_and_the_native():
    result = run(embed, "decoys --map isomap --place new.pdb --native native.pdb")
    table = pd.read_csv(io.StringIO(result.stdout))
    assert list(table.columns[:5]) == ["pool", "model", "kind", "isomap_1", "isomap_2"]
    assert table["kind"].tolist()[-2:] == ["placed", "native"]
    codes = table["isomap_1"].to_numpy()
    assert codes[20:] == pytest.approx(codes[[3, 15]], abs=0.2)


def test_embed_writes_ranks_and_flags_as_rank_does():
    run(rank, "decoys --method dl-pro -o a.decoyproj")
    text = run(embed, "a.decoyproj --map pca --native native.pdb").stdout
    table = pd.read_csv(io.StringIO(text), dtype=str)[:20]
    assert set(table["rank"]) == set(map(str, range(1, 21)))
    assert set(table["near_native"]) <= {"true", "false"}


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ("--map pca --steps 5", 5),
        ("--kind deform --axis 3 --steps 7 --through 04.pdb", 7),
        ("--map pca --kind decode --from -1,0 --to 1,2 --steps 4", 4),
        ("--map pca --kind decode --from 1,2,3", 1),
    ],
)
def test_walk_writes_a_model_for_each_step(words, count):
    assert run(walk, f"decoys {words} -o walk.pdb").exit_code == 0
    assert [len(model[0]) for model in gemmi.read_structure("walk.pdb")] == [24] * count


def test_a_bad_route_is_refused():
    assert run(walk, "decoys --from one,two -o walk.pdb").exit_code == 2
    assert run(walk, "decoys --to 1,2 -o walk.pdb").exit_code == 2
    assert isinstance(run(walk, "decoys --map pca --through x -o walk.pdb").exception, CannotWalk)
