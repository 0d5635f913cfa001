"""A pool of one model, and one of identical models, through every command."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.faults.machine import run

ANSWERED = [
    *(f"rank target/models --method {each}" for each in ("auto", "dl-pro", "regressor", "dfire")),
    "compare target/models --native native.pdb",
    "cluster target/models",
    "export target/models",
]
REFUSED = {
    "rank target/models --method reconstruction": "too few distinct models",
    "cluster target/models --space pca": "too few distinct models",
    "train target/models": "too few distinct models",
    "search target/models": "too few distinct models",
    "embed target/models --map tsne": "too few distinct models",
    "walk target/models -o walk.pdb": "too few distinct models",
    "fit target -o scorer": "both good and bad",
    "fit target --method regressor -o scorer": "different RMSDs",
    "evaluate target --method svm": "only one",
}


@pytest.fixture(params=[1, 21], autouse=True)
def count(request):
    Path("target/models").mkdir(parents=True)
    shutil.copy("native.pdb", "target")
    for copy in range(request.param):
        shutil.copy("decoys/model_03.pdb", f"target/models/{copy:02}.pdb")
    return request.param


@pytest.mark.parametrize("line", ANSWERED)
def test_every_copy_gets_the_same_answer_and_the_first_stays_first(line, count):
    table = pd.read_csv(io.StringIO(run(line).stdout))
    values = table["gdt_ts" if line.startswith("compare") else "score"]
    assert (len(table), values.nunique(), table["model"][0]) == (count, 1, "00.pdb")


@pytest.mark.parametrize("line", REFUSED)
def test_what_needs_different_models_says_so(line):
    result = run(line)
    assert (result.exit_code, REFUSED[line] in result.stderr) == (1, True), result.stderr


def test_consensus_admits_that_it_knows_nothing():
    assert "Consensus says nothing" in run("rank target/models --method consensus").stderr


def test_it_is_inspected_evaluated_and_saved(count):
    assert run("rank target/models --method local -o a.decoyproj -o best/").exit_code == 0
    assert f" {count} model" in run("inspect a.decoyproj").stdout
    assert len(list(Path("best").glob("*.pdb"))) == 1
    table = pd.read_csv(io.StringIO(run("evaluate target --method local").stdout))
    assert table["pearson"].isna().all()
