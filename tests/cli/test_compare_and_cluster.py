import io
import shutil

import numpy as np
import pandas as pd
import pytest

from decoygui.io.pdb import write_pdb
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
    assert table("cluster", folder, "--best", 3)["model"].tolist() == summary["best_model"].tolist()


def test_an_embedding_that_needs_a_model_is_wrong_usage(folder):
    assert run("cluster", folder, "--space", "autoencoder").exit_code == 2


def test_the_native_can_be_named_inside_an_archive(folder, tmp_path):
    archive = shutil.make_archive(tmp_path / "decoys", "zip", folder)
    named = table("compare", archive, "--native", "00.pdb")
    assert named["rmsd"].equals(table("compare", folder, "--native", folder / "00.pdb")["rmsd"])
    assert "no file or model 'nope'" in run("compare", archive, "--native", "nope").stderr
