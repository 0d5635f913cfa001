import subprocess
import sys

import pandas as pd
import pytest

import decoygui
from decoygui.workflows import example
from tests import commands
from tests.commands import run

NATIVE = str(decoygui.EXAMPLE_NATIVE)


def table(*arguments):
    return commands.table("rank", *arguments)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my decoys é")
    assert run("generate", NATIVE, "-n", 12, "-o", folder).exit_code == 0
    (folder / "broken.pdb").write_text("ATOM      1  CA  ALA A   1       x.xxx\n")
    return folder


def test_the_table_leads_with_the_fixed_columns_and_is_best_first(folder):
    ranked = table(folder)
    assert list(ranked.columns[:5]) == ["pool", "rank", "model", "score", "near_native"]
    assert list(ranked["rank"]) == list(range(1, 13))
    assert ranked["score"].is_monotonic_decreasing
    assert ranked["generated"].all()


def test_a_bad_file_is_named_and_does_not_stop_the_ranking(folder):
    result = run("rank", folder, "--method", "consensus")
    assert (result.exit_code, "broken.pdb" in result.stderr) == (0, True)


def test_python_gives_the_same_ranking(folder):
    ranked = decoygui.table_of(decoygui.rank(decoygui.load(folder)))
    assert list(ranked["model"]) == list(table(folder)["model"])


def test_a_native_adds_labels_and_changes_no_score(folder):
    plain, labelled = table(folder), table(folder, "--native", NATIVE)
    assert {"rmsd", "gdt_ts"} <= set(labelled) - set(plain)
    pd.testing.assert_frame_equal(labelled[plain.columns], plain)


def test_a_label_cannot_be_the_score(folder):
    result = run("rank", folder, "--native", NATIVE, "--method", "column:gdt_ts")
    assert (result.exit_code, "computed from the native" in result.stderr) == (1, True)


def test_an_imported_column_ranks_in_the_stated_direction(folder, tmp_path):
    (tmp_path / "mine.csv").write_text("model,mine\ngenerated_03,-2\ngenerated_07,-5\n")
    ranked = table(folder, "--scores", tmp_path / "mine.csv", "--method", "column:mine:lower")
    assert list(ranked["model"][:2]) == ["generated_07.pdb", "generated_03.pdb"]
    assert ranked["score"][2:].isna().all()


def test_wrong_usage_exits_2_and_a_failure_exits_1(folder, tmp_path):
    assert run("rank", tmp_path / "absent").exit_code == 2
    assert run("rank", folder, "-o", tmp_path / "out.doc").exit_code == 2
    assert run("rank", folder, "--method", "magic").exit_code == 2
    assert run("rank", tmp_path).exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], ["numpy", "rich"]),
        (["rank", "--help"], ["numpy", "rich", "logging", "multiprocessing"]),
        (["inspect", "{}"], []),
        (["compare", "{}", "--native", NATIVE], []),
        (["rank", "{}", "--method", "consensus"], []),
        (["rank", "{}"], ["sklearn"]),
        (["rank", "{}.decoyproj", "--method", "consensus", "-o", "{}.html"], []),
    ],
)
def test_light_commands_import_nothing_heavy(folder, arguments, absent):
    if "{}.decoyproj" in arguments:
        assert run("train", folder, "--epochs", 1, "-o", f"{folder}.decoyproj").exit_code == 0
    blocked = ["tensorflow", "keras", "PySide6", *absent]
    script = f"import sys; sys.modules.update(dict.fromkeys({blocked}))"
    script += "; from decoygui.cli.main import main; main()"
    command = [sys.executable, "-c", script, *(each.format(folder) for each in arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_example_is_ranked_into_a_file(tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(example, "EXAMPLE_COUNT", 60)
    monkeypatch.chdir(tmp_path)
    assert str(tmp_path / "example-ranking.csv") in run("--demo").stderr
    ranked = pd.read_csv(tmp_path / "example-ranking.csv")
    assert len(ranked) == 60
    assert ranked[["score", "rmsd", "reconstruction_error"]].notna().all(axis=None)
    assert run(tmp_path).exit_code == 1


def test_consensus_follows_the_truth_on_a_casp_target(real_data):
    target = real_data / "pools/test/casp/T0644"
    ranked = table(target / "models.tar.xz", "--method", "consensus")
    both = ranked.merge(pd.read_csv(target / "truth.tsv", sep="\t"), on="model")
    assert len(both) == 246
    assert both["score"].corr(both["gdt_ts"]) >= 0.93
