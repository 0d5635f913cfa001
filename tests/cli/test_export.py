import shutil

import numpy as np
import pytest

from tests.commands import run
from tests.io import samples


@pytest.fixture
def decoys(tmp_path):
    text = samples.silent_text([samples.chain(seed) for seed in range(6)])
    return samples.write(tmp_path / "in", {"run.out": text, "broken.pdb": ""})


def test_one_ranking_goes_to_every_format(decoys, tmp_path):
    names = "a.html", "a.pdf", "a.qa", "a.tags", "a.silent", "best/"
    outputs = [word for name in names for word in ("-o", f"{tmp_path}/{name}")]
    result = run("rank", decoys, "--method", "consensus", "--count", 2, "--qmode", 2, *outputs)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "broken.pdb" in (tmp_path / "a.html").read_text(encoding="utf-8")
    best = (tmp_path / "a.tags").read_text().split()
    assert len(best) == len(list((tmp_path / "best").glob("*.out"))) == 2
    assert f"QMODE 2\nrun.out:{best[0]} " in (tmp_path / "a.qa").read_text()


def test_an_output_that_would_replace_something_is_wrong_usage(decoys, tmp_path):
    table = samples.write(tmp_path, {"scores.csv": "model,energy\nS_1,1\n"}) / "scores.csv"
    assert run("rank", decoys, "-o", table, "--scores", table).exit_code == 2
    assert run("rank", decoys, "--scores", table, "-o", table).exit_code == 2
    assert run("rank", decoys, "-o", decoys).exit_code == 2


def test_embed_writes_its_codes_for_numpy(decoys, tmp_path):
    assert run("embed", decoys, "--map", "pca", "-o", tmp_path / "codes.npy").exit_code == 0
    assert np.load(tmp_path / "codes.npy").shape == (6, 2)


def test_export_writes_a_projects_ranking_after_the_decoys_have_gone(decoys, tmp_path):
    project, first, second = (tmp_path / name for name in ("a.decoyproj", "1.silent", "2.silent"))
    assert run("rank", decoys, "--method", "consensus", "-o", project, "-o", first).exit_code == 0
    shutil.rmtree(decoys)
    result = run("export", project, "-o", second)
    assert result.exit_code == 0
    assert second.read_bytes() == first.read_bytes()
