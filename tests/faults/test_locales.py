"""Other scripts, other encodings and decimal commas."""

import locale
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from decoygui.cli.main import main
from tests.faults.machine import run

ODD = "my 蛋白质 [v2] модели é"
OUTPUTS = ("a.csv", "a.json", "a.qa", "a.html", "best/")


def exported(folder):
    options = " ".join(f"-o '{folder}/{name}'" for name in OUTPUTS)
    result = run(f"rank decoys --method consensus --native native.pdb --superpose {options}")
    assert result.exit_code == 0, result.stderr[-500:]
    return {file.name: file.read_bytes() for file in Path(folder).rglob("*.*")}


def test_a_decimal_comma_changes_no_byte_of_any_export(monkeypatch):
    for file in sorted(Path("decoys").iterdir())[3:]:
        file.unlink()
    define = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", Path("de_DE").resolve()]
    if not shutil.which("localedef") or subprocess.run(define, capture_output=True).returncode:
        pytest.skip("needs the sources of the locales")
    plain = exported("plain")
    monkeypatch.setenv("LOCPATH", str(Path.cwd()))
    before = locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "de_DE")  # as Qt does for the whole process
    try:
        assert locale.str(0.5) == "0,5"
        assert exported("comma") == plain
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)


@pytest.mark.skipif(sys.getfilesystemencoding() != "utf-8", reason="needs UTF-8 file names")
def test_names_in_any_script_pass_through_a_project_to_any_terminal():
    Path("decoys/model_00.pdb").rename(f"decoys/{ODD}.pdb")
    Path("decoys").rename(ODD)
    assert run(f"rank '{ODD}' --method consensus -o '{ODD}/x/{ODD}.decoyproj'").exit_code == 0
    project = f"{ODD}/x/{ODD}.decoyproj"
    assert run(f"export '{project}' --choose all -o '{ODD}.xlsx' -o '{ODD} best/'").exit_code == 0
    sheet = pd.read_excel(f"{ODD}.xlsx", engine="calamine")
    for table in sheet, pd.read_csv(f"{ODD} best/models.csv"):
        assert set(table["pool"]) == {ODD} and f"{ODD}.pdb" in set(table["model"])
    shown = CliRunner("latin-1").invoke(main, ["inspect", project], catch_exceptions=False)
    assert shown.stdout.startswith("my \\u86cb")


@pytest.mark.skipif(sys.platform != "linux", reason="others refuse such a name")
def test_a_name_that_is_not_utf_8_is_ranked_and_exported():
    Path("decoys/model_00.pdb").rename(os.fsdecode(b"decoys/caf\xe9.pdb"))
    result = run("rank decoys --method consensus -o a.csv -o a.json -o a.xlsx -o a.decoyproj")
    assert result.exit_code == 0
    assert run("export a.decoyproj").stdout.count("caf") == 1
