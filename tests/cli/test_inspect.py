import json

from click.testing import CliRunner

from decoygui.cli.main import main
from tests.io.samples import chain, pdb_text, silent_text, write

FILES = {
    "run.out": silent_text([chain(1), chain(1), chain(2)]),
    "native.pdb": pdb_text(chain()),
    "empty.pdb": "",
}


def inspect(*arguments):
    return CliRunner().invoke(main, ["inspect", *map(str, arguments)])


def test_json_holds_the_pools_and_what_was_skipped(tmp_path):
    result = inspect(write(tmp_path / "T1", FILES), "--json")
    report = json.loads(result.stdout)
    (pool,), (skipped,) = report["pools"], report["skipped"]
    assert result.exit_code == 0
    assert (pool["name"], pool["models"], pool["residues"], pool["duplicates"]) == ("T1", 4, 30, 1)
    assert pool["possible_native"] == "native.pdb"
    assert {"name": "rms", "role": "label", "better": "lower"} in pool["columns"]
    assert skipped["source"].endswith("empty.pdb") and skipped["reason"]


def test_text_says_the_same(tmp_path):
    text = inspect(write(tmp_path / "T1", FILES)).stdout
    assert "T1: 4 models of 30 residues" in text
    assert "native.pdb" in text and "empty.pdb" in text


def test_input_with_no_model_fails_and_still_gives_the_reasons(tmp_path):
    result = inspect(write(tmp_path, {"empty.pdb": ""}), "--json")
    assert (result.exit_code, len(json.loads(result.stdout)["skipped"])) == (1, 1)
