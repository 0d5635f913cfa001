import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from decoygui.cli.main import main
from decoygui.embedding.map_settings import MapSettings
from decoygui.reports.inputs import WouldOverwriteInput
from decoygui.workflows.export import export
from decoygui.workflows.load import load, load_all
from decoygui.workflows.maps import make_map
from decoygui.workflows.projects import open_project, save_project
from decoygui.workflows.rank import rank
from decoygui.workflows.targets import load_targets
from tests.io import samples
from tests.projects import NATIVE, assert_same_pool, marked_project, write_decoys

FIRST_VERSION = Path(__file__).parents[1] / "io" / "project" / "version_1.decoyproj"


@pytest.fixture(scope="module")
def decoys(tmp_path_factory):
    return write_decoys(tmp_path_factory.mktemp("inputs") / "ubiquitin", length=76)


def run(*words):
    result = CliRunner().invoke(main, [*map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_a_project_gives_back_its_pool_with_maps_and_versions(decoys, tmp_path):
    project = marked_project(decoys, native=NATIVE, residues="5-60")
    pool = make_map(project.pools[0], MapSettings(map="pca", seed=3)).pool
    save_project(replace(project, pools=[pool]), path := tmp_path / "a.decoyproj")
    opened = open_project(path)
    assert_same_pool(opened.pools[0], pool)
    assert_same_pool(opened.inputs["ubiquitin"], project.inputs["ubiquitin"])
    pca = opened.pools[0].makers["pca"]
    assert pca.seed == 3
    np.testing.assert_array_equal(pca.transform(pool), pool.embeddings["pca"])
    assert opened.history[0]["versions"]["numpy"] == np.__version__
    assert len(load_targets(path).pools[0]["gdt_ts"]) == 24


def test_scores_from_a_project_equal_those_from_the_files(decoys, tmp_path):
    folder = shutil.copytree(decoys, tmp_path / "ubiquitin")
    run("rank", folder, "--method", "consensus", "-o", path := tmp_path / "a.decoyproj")
    shutil.rmtree(folder)
    for method in ("consensus", "auto"):
        np.testing.assert_array_equal(
            rank(load(path), method)["score"], rank(load(decoys), method)["score"]
        )


def test_other_residues_drop_the_results_and_keep_the_marks(decoys, tmp_path):
    save_project(marked_project(decoys, residues="5-20"), path := tmp_path / "a.decoyproj")
    pool = load(path, residues="10-70")
    assert len(pool.residues) == 61 and "rank" not in pool.columns
    assert pool["flag"][22] == "flagged"


def test_a_native_joins_a_project_and_marks_follow_their_models(decoys, tmp_path):
    save_project(marked_project(decoys), path := tmp_path / "a.decoyproj")
    run("compare", path, "--native", decoys / "model_00.pdb", "-o", path)
    pool = load(path)
    assert pool.models[pool["flag"] == "flagged"].tolist() == ["model_22.pdb"]
    assert len(pool) == 23 and {"rank", "gdt_ts"} <= set(pool.columns)


def test_an_export_from_a_project_spares_its_source_files(tmp_path):
    (source := tmp_path / "decoys.out").write_text(samples.silent_text([samples.chain()]))
    save_project(load(source), path := tmp_path / "a.decoyproj")
    with pytest.raises(WouldOverwriteInput):
        export(load(path), source)


def test_projects_and_folders_load_together(decoys, tmp_path):
    save_project(marked_project(decoys), path := tmp_path / "a.decoyproj")
    pools = load_all([decoys, path]).pools
    assert [(each.name, "flag" in each.columns) for each in pools] == [
        ("ubiquitin", True),
        ("ubiquitin#2", False),
    ]


@pytest.mark.parametrize(
    "words",
    [
        ["rank"],
        ["cluster", "--method", "consensus", "--best", "2"],
        ["embed", "--map", "pca"],
    ],
)
def test_a_command_saves_over_its_project_and_keeps_the_work(words, tmp_path):
    path = Path(shutil.copy(FIRST_VERSION, tmp_path))
    run(*words, path, "-o", path)
    before, after = open_project(FIRST_VERSION), open_project(path)
    (old,), (new,) = before.pools, after.pools
    assert after.opening.revision != before.opening.revision
    assert after.views == before.views and len(after.inputs[new.name].residues) == 12
    for name in ("flag", "note"):
        np.testing.assert_array_equal(new[name], old[name])
    assert new.makers.keys() == old.makers.keys()
    weights = [pool.makers["autoencoder"].learned_.weights for pool in (old, new)]
    np.testing.assert_array_equal(*weights)
