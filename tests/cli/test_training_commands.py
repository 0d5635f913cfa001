import json

import numpy as np
import pandas as pd
import pytest

import decoygui
from decoygui.embedding.saving import open_model
from decoygui.io.pdb_writing import write_pdb
from decoygui.jobs.worker import Worker
from tests.commands import run
from tests.hinges import two_hinge_pool


@pytest.fixture
def decoys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pool = two_hinge_pool(30)
    write_pdb(tmp_path / "decoys.pdb", pool.residues, pool.atoms(np.arange(30)))
    return "decoys.pdb"


def test_train_prints_json_and_saves_the_model(decoys):
    result = run("train", decoys, "--epochs", "2", "--seed", "3", "--json", "-o", "model")
    facts = json.loads(result.stdout)
    assert 0 < facts["test_mse"] < facts["pca_test_mse"]
    assert facts["test_rmsd"] == pytest.approx((3 * facts["test_mse"]) ** 0.5)
    assert open_model("model").get_params() == facts["settings"]


def test_train_refuses_contradictory_settings(decoys):
    result = run("train", decoys, "--architecture", "vanilla", "--widths", "8")
    assert (result.exit_code, result.stdout) == (1, "")


def test_search_writes_its_table_and_leaves_no_journal(decoys, tmp_path, monkeypatch):
    # A second process would spend ten seconds on importing TensorFlow.
    monkeypatch.setattr(Worker, "start", lambda self: None)
    monkeypatch.setattr(Worker, "run", lambda self, job, function, *args: function(*args, job))
    (tmp_path / "grid.json").write_text('{"epochs": [1, 3]}')
    run("search", decoys, "--grid", "grid.json", "--repeats", "1", "-o", "table.csv")
    table = pd.read_csv("table.csv")
    assert sorted(table["epochs"]) == [1, 3]
    assert table["validation_mse"].is_monotonic_increasing
    assert not list(tmp_path.glob("*.journal"))


def test_embedding_takes_the_autoencoder_of_a_project(decoys):
    run("train", decoys, "--epochs", "1", "--latent", "3", "-o", "trained.decoyproj")
    run("embed", decoys, "--embedding", "trained.decoyproj", "--latent", "3", "-o", "codes.npy")
    saved = decoygui.load("trained.decoyproj").embeddings["autoencoder"]
    np.testing.assert_allclose(np.load("codes.npy"), saved, atol=1e-4)
    run("embed", "trained.decoyproj", "-o", "own.npy")
    np.testing.assert_allclose(np.load("own.npy"), saved, atol=1e-4)
    run("embed", decoys, "--map", "pca", "-o", "bare.decoyproj")
    assert "0 trained" in run("cluster", decoys, "--embedding", "bare.decoyproj").stderr
