import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import decoygui
from decoygui.cli.main import main
from tests.pools import pool_of, random_chain

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("python.md", "python"), {})
    assert len(pd.read_csv("ranking.csv")) == 40


def test_the_command_line_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(decoygui.EXAMPLE_NATIVE, "native.pdb")
    for line in blocks("command-line.md", "sh").splitlines():
        result = CliRunner().invoke(main, shlex.split(line)[1:], catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.stderr}"
    assert len(pd.read_csv("five.csv")) == 5


def test_the_example_scorer_ranks():
    names = {"__name__": "builtins"}
    exec(blocks("architecture.md", "python"), names)
    pool = pool_of([scale * random_chain(20) for scale in (2, 1, 3)])
    assert decoygui.rank(pool, names["Compactness"]())["rank"].tolist() == [2, 1, 3]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_public_name_can_be_imported():
    assert all(getattr(decoygui, name) is not None for name in decoygui.__all__)
