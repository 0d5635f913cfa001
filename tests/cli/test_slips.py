"""What people type by mistake, or in another way than the manual."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest

from decoygui import load, save_project
from tests.faults.machine import run
from tests.projects import with_marks, write_decoys


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_decoys(Path("decoys"), range(8))


def table(line):
    return pd.read_csv(io.StringIO(run(line).stdout))


@pytest.mark.parametrize(
    ("line", "way_out"),
    [
        ("rnak decoys", "decoygui rank"),
        ("help", "decoygui --help"),
        ("cluster decoys --method magic", "consensus"),
        ("evaluate decoys --method magic", "consensus"),
        ("rank decoys --method svm", "decoygui fit"),
        ("train decoys --widths 64x32", "64,32"),
        ("walk decoys -o walk.csv", ".pdb"),
        ("train decoys -o codes.csv", "another format"),
        ("fit decoys -o a.decoyproj", "another format"),
        ("rank decoys -o a.csv --per-residue ./a.csv", "two different results"),
        ("rank decoys -o best", "/ for a folder"),
    ],
)
def test_wrong_usage_names_the_way_out_before_any_work(line, way_out):
    result = run(line)
    assert (result.exit_code, way_out in result.stderr) == (2, True)
    assert result.stderr.startswith("Usage")


def test_a_method_can_be_written_as_the_papers_do():
    Path("DFIRE").mkdir()
    assert (
        run("rank decoys --method DFIRE").stdout == run("rank decoys --method dfire").stdout != ""
    )


def test_a_table_given_as_an_input_points_to_scores():
    Path("mine.csv").write_text("model,energy\nmodel_00,1\n")
    assert "--scores mine.csv" in run("rank decoys mine.csv --method consensus").stderr


def test_a_count_that_no_output_uses_is_pointed_out():
    assert "--count" in run("rank decoys --method consensus --count 2 -o a.csv").stderr
    assert "--count" not in run("rank decoys --method consensus --count 2 -o a.tags").stderr


@pytest.mark.parametrize("line", ["walk decoys --map pca", "train decoys", "fit decoys"])
def test_a_model_of_the_input_is_never_written_over(line):
    shutil.copy("decoys/model_00.pdb", "decoys/native.pdb")
    before = Path("decoys/model_01.pdb").read_bytes()
    assert "one of the inputs" in run(f"{line} -o decoys/model_01.pdb").stderr
    assert Path("decoys/model_01.pdb").read_bytes() == before


def test_a_ranking_can_be_written_among_the_decoys_again_and_as_tsv():
    for _ in range(2):
        assert run("rank decoys --method consensus -o decoys/a.tsv").exit_code == 0
    written = pd.read_csv("decoys/a.tsv", sep="\t")
    pd.testing.assert_frame_equal(written, table("rank decoys --method consensus"))


def test_cluster_keeps_a_projects_ranking_and_map():
    run("rank decoys --method dfire -o a.decoyproj")
    run("embed a.decoyproj --map isomap -o a.decoyproj")
    clustered = table("cluster a.decoyproj --space isomap")
    assert clustered["score"].equals(table("rank decoys --method dfire")["score"])


def test_running_a_command_again_does_not_wipe_out_flags_and_notes():
    line = "rank decoys --method consensus -o work.decoyproj"
    assert run(line).exit_code == run(line).exit_code == 0
    save_project(with_marks(load("work.decoyproj"), notes={2: "mine"}), "work.decoyproj")
    result = run(line)
    assert (result.exit_code, "flags or notes" in result.stderr) == (1, True)
    assert run(line.replace("decoys", "./work.decoyproj")).exit_code == 0
    assert load("work.decoyproj")["note"][2] == "mine"
