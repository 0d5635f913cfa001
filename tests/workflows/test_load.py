import numpy as np
import pytest

from decoygui.jobs.job import Job, Progress
from decoygui.workflows.adding import add_models
from decoygui.workflows.compare import compare
from decoygui.workflows.load import PoolsWithoutSelection, load, load_all
from decoygui.workflows.natives import LABELS
from decoygui.workflows.projects import save_project
from decoygui.workflows.select import BadSelection, select_residues
from tests.io.samples import chain, pdb_text, silent_text, write
from tests.pools import noisy_pool, random_sequence

LONG, SHORT = noisy_pool(5, 50), noisy_pool(2, 20)


@pytest.fixture
def folder(tmp_path):
    models = {f"long/{row}.pdb": ca for row, ca in enumerate(LONG.ca[:3])}
    models |= {"first.pdb": LONG.ca[3], "second.pdb": LONG.ca[4]}
    write(tmp_path, {name: pdb_text(ca, random_sequence(50)) for name, ca in models.items()})
    return write(tmp_path, {"short/0.pdb": pdb_text(SHORT.ca[0], random_sequence(20, 1))})


def test_a_pool_that_lacks_the_selection_stays_whole_and_is_named(folder):
    events = []
    loaded = load_all([folder / "long", folder / "short"], residues="31-40", job=Job(events.append))
    assert [(len(p.residues), p.selection) for p in loaded.pools] == [(10, "31-40"), (20, "")]
    (notice,) = (event for event in events if isinstance(event, PoolsWithoutSelection))
    assert "A:1-20" in notice.text


def test_a_selection_that_no_pool_has_is_refused(folder):
    with pytest.raises(BadSelection):
        load_all([folder / "long", folder / "short"], residues="60-70")


def test_a_native_and_a_selection_are_compared_once(folder):
    events = []
    pool = load(folder / "long", folder / "first.pdb", residues="5-30", job=Job(events.append))
    assert events.count(Progress("Comparing with the native", 0, 3)) == 1
    expected = select_residues(load(folder / "long", folder / "first.pdb"), "5-30")
    assert all(np.array_equal(pool[name], expected[name]) for name in LABELS)


@pytest.mark.parametrize(
    ("native", "residues"), [(None, ""), (None, "5-30"), ("second.pdb", None), ("second.pdb", "")]
)
def test_a_narrowed_projects_labels_follow_a_new_native_or_selection(folder, native, residues):
    project = folder / "work.decoyproj"
    save_project(load_all(folder / "long", folder / "first.pdb", residues="5-30"), project)
    pool = load(project, native and folder / native, residues=residues)
    expected = compare(load(folder / "long"), folder / (native or "first.pdb"))
    expected = expected if residues == "" else select_residues(expected, "5-30")
    assert pool["rmsd"] == pytest.approx(expected["rmsd"])


def test_a_script_with_no_job_still_hears_of_bad_files_and_rows(tmp_path, caplog):
    files = {"models/a.pdb": pdb_text(chain()), "models/empty.pdb": ""}
    write(tmp_path, files | {"scores.csv": "model,energy\na,1\nstranger,2\n"})
    load(tmp_path / "models", scores=tmp_path / "scores.csv")
    assert "empty.pdb" in caplog.text and "stranger" in caplog.text


def test_a_folder_is_added_by_its_name(tmp_path):
    pool = load(write(tmp_path, {"a.pdb": pdb_text(chain(1))}))
    write(tmp_path, {"b.pdb": pdb_text(chain(2))})
    assert list(add_models(pool, str(tmp_path)).pools[0].models) == ["a.pdb", "b.pdb"]


@pytest.mark.parametrize("is_added", [False, True])
def test_totals_share_a_column_by_their_terms_and_the_commonest_has_the_name(tmp_path, is_added):
    def run(models, fields):
        return silent_text(map(chain, models)).replace("score rms", fields)

    write(tmp_path, {"b.out": run([1, 2], "score vdw")})
    first = load(tmp_path)
    write(tmp_path, {"a.out": run([3], "score fa_atr"), "c.out": run([4], "total_score vdw")})
    pool = add_models(first, tmp_path).pools[0] if is_added else load(tmp_path)
    assert list(pool.models[np.isnan(pool["rosetta_score"])]) == ["a.out"]
    assert list(pool.models[~np.isnan(pool["rosetta_score_2"])]) == ["a.out"]


def test_a_project_under_another_ending_gives_no_models_and_says_what_it_is(folder):
    save_project(load(folder / "long"), folder / "work.decoyproj")
    loaded = load_all((folder / "work.decoyproj").rename(folder / "work.decoyproj.zip"))
    assert not loaded.pools
    assert [".decoyproj" in each.reason for each in loaded.skipped] == [True]
