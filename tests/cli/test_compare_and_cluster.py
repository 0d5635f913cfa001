import io
import shutil

import numpy as np
import pandas as pd
import pytest

import decoygui
from decoygui.io.pdb_writing import write_pdb
from tests.commands import run, table
from tests.geometry.structures import basins


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decoys")
    pool, _ = basins([9, 6, 3])
    for row in range(len(pool)):
        write_pdb(folder / f"{row:02d}.pdb", pool.residues, pool.atoms(np.array([row])))
    return folder


def test_compare_writes_the_five_labels_and_keeps_the_match_off_the_table(folder):
    result = run("compare", folder, "--native", folder / "00.pdb", "--show-match")
    found = pd.read_csv(io.StringIO(result.stdout))
    assert list(found) == ["pool", "model", "rmsd", "gdt_ts", "gdt_ha", "tm_score", "lddt"]
    assert (found["rmsd"] < 2).tolist() == [True] * 8 + [False] * 9
    assert "|" * 40 in result.stderr


@pytest.mark.parametrize("how", [[], ["--radius", "3"], ["--space", "pca"]])
def test_cluster_gives_each_model_its_cluster(folder, how):
    found = table("cluster", folder, *how).sort_values("model")
    assert found["cluster"].tolist() == [1] * 9 + [2] * 6 + [3] * 3


def test_the_summary_has_each_clusters_best_and_so_do_the_best_three(folder):
    summary = table("cluster", folder, "--summary")
    assert summary["size"].tolist() == [9, 6, 3]
    in_order = [name for name in table("rank", folder)["model"] if name in {*summary["best_model"]}]
    assert table("cluster", folder, "--best", 3)["model"].tolist() == in_order


def test_an_embedding_that_needs_a_model_is_wrong_usage(folder):
    assert run("cluster", folder, "--space", "autoencoder").exit_code == 2


def test_the_native_can_be_named_inside_an_archive(folder, tmp_path):
    archive = shutil.make_archive(tmp_path / "decoys", "zip", folder)
    named = table("compare", archive, "--native", "00.pdb")
    assert named["rmsd"].equals(table("compare", folder, "--native", folder / "00.pdb")["rmsd"])
    assert "no file or model 'nope'" in run("compare", archive, "--native", "nope").stderr


def test_neighbours_are_listed_by_their_rmsd_to_the_named_model(folder):
    near = table("cluster", folder, "--near", "10")
    against = table("compare", folder, "--native", folder / "10.pdb").sort_values("rmsd")
    assert near["model"].tolist() == against["model"].tolist()
    np.testing.assert_allclose(near["distance"], against["rmsd"], atol=0.01)
    assert "No one model" in run("cluster", folder, "--near", "nope").stderr


def test_each_residues_values_are_written_on_request(folder, tmp_path):
    native, path = folder / "00.pdb", tmp_path / "residues.csv"
    pool = decoygui.rank(decoygui.load(folder, native), "consensus")
    run("rank", folder, "--native", native, "--method", "consensus", "--per-residue", path)
    own = pd.read_csv(path).query("model == '12.pdb'")
    assert own["number"].tolist() == pool.residues.numbers.tolist()
    for name in "lddt", "consensus":
        np.testing.assert_allclose(own[name], pool.residue_columns[name].values[11], atol=1e-6)
    run("compare", folder, "--native", native, "--per-residue", path)
    assert list(pd.read_csv(path)) == ["pool", "model", "chain", "number", "amino_acid", "lddt"]
    lacking = run("rank", folder, "--method", "opus-ca", "--per-residue", path)
    assert (lacking.exit_code, len(lacking.stdout.splitlines())) == (1, 19)
