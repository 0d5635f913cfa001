import io

import pandas as pd
import pytest

from decoygui.scoring.fitted import open_scorer
from tests.commands import run
from tests.labelled import labelled_pool, labelled_pools, write_model, write_target


@pytest.fixture(scope="module")
def targets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my targets")
    for pool in labelled_pools(5):
        write_target(folder / pool.name, pool)
    return folder


def test_a_fitted_scorer_ranks_other_models(targets, tmp_path):
    scorer, native = tmp_path / "mine.scorer", labelled_pool(8)
    write_model(tmp_path / "extra.pdb", native.residues, native.ca[0])
    options = ["--layers", "8,4", "--iterations", 40, "--natives", tmp_path / "extra.pdb"]
    assert run("fit", targets, "--method", "dl-pro", *options, "-o", scorer).exit_code == 0
    assert open_scorer(scorer).layers == (8, 4)
    assert native.residues.sequence in open_scorer(scorer).trained_on_
    unseen = write_target(tmp_path / "unseen", labelled_pool(9), table=None)
    ranking = pd.read_csv(io.StringIO(run("rank", unseen, "--method", scorer).stdout))
    flags = ranking.set_index("model")["near_native"]
    assert flags["models/model_0.pdb"] and not flags["models/model_11.pdb"]


def test_evaluate_writes_methods_pools_and_curves(targets, tmp_path):
    files = [
        "-o",
        tmp_path / "a.json",
        "--per-pool",
        tmp_path / "b.csv",
        "--roc",
        tmp_path / "c.csv",
    ]
    result = run("evaluate", targets, "--method", "ec:energy", "--folds", 2, *files)
    assert result.exit_code == 0, result.stderr
    row = pd.read_json(tmp_path / "a.json").set_index("method").loc["ec:energy"]
    assert (row["balanced_accuracy"], row["true_positive"], row["targets"]) == (1, 20, 5)
    assert set(pd.read_csv(tmp_path / "b.csv")["fold"]) == {1, 2}
    assert pd.read_csv(tmp_path / "c.csv")["method"].nunique() == 4


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (["--method", "consensus"], 2),
        (["--method", "svm", "--layers", "5"], 2),
        (["--layers", "5,5,5"], 1),
        (["--good", "0.99"], 1),
    ],
)
def test_fit_refuses_with_a_message_and_writes_nothing(targets, tmp_path, options, status):
    result = run("fit", targets, *options, "-o", tmp_path / "mine")
    assert result.exit_code == status
    assert "Error" in result.stderr
    assert not any(tmp_path.iterdir())
