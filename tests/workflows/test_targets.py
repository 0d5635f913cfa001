import numpy as np
import pytest

from decoygui.jobs.job import Job
from decoygui.residues import Residues
from decoygui.workflows.projects import save_project
from decoygui.workflows.targets import (
    NativeGuessed,
    NoLabels,
    PoolsWithoutLabels,
    labelled,
    load_targets,
)
from tests.labelled import labelled_pools, write_model, write_target
from tests.ubiquitin import ubiquitin

POOLS = labelled_pools(4, count=5)


def test_targets_are_found_at_any_depth_and_those_without_labels_are_listed(tmp_path):
    write_target(tmp_path / "easy" / "T", POOLS[0])
    write_target(tmp_path / "hard" / "T", POOLS[1], table=None, native="T_native.pdb")
    write_target(tmp_path / "hard" / "U", POOLS[2], table="my results.csv")
    write_target(tmp_path / "hard" / "V", POOLS[3], table=None)
    (tmp_path / "index.tsv").write_text("pool\tmodels\nT\t5\n")
    (tmp_path / "easy" / "loop").symlink_to(tmp_path)
    loaded = load_targets([tmp_path, tmp_path / "easy" / "T"])
    assert {p.name: len(p) for p in loaded.pools} == {"easy/T": 5, "hard/T": 5, "U": 5}
    assert [each.source for each in loaded.skipped] == [str(tmp_path / "hard" / "V")]
    easy, hard, _ = labelled(loaded.pools, "gdt_ts", Job())
    assert easy["gdt_ts"] == pytest.approx(POOLS[0]["gdt_ts"])
    assert hard["gdt_ts"][0] == 1


def test_a_table_outranks_the_native_which_has_no_say_in_the_pool(tmp_path):
    write_target(tmp_path, POOLS[0])
    longer = Residues.single_chain(POOLS[0].residues.sequence + "HHHHHH")
    write_model(tmp_path / "native.pdb", longer, ubiquitin()[:36])
    (pool,) = labelled(load_targets(tmp_path).pools, "gdt_ts", Job())
    assert pool.mask.shape == (5, 30)
    assert len(pool.native.residues) == 36
    assert pool["gdt_ts"] == pytest.approx(POOLS[0]["gdt_ts"])


def test_a_project_saved_in_a_target_s_folder_is_no_second_pool(tmp_path):
    write_target(tmp_path, POOLS[0])
    save_project(load_targets(tmp_path), tmp_path / "work.decoyproj")
    loaded = load_targets(tmp_path)
    assert ([len(pool) for pool in loaded.pools], loaded.skipped) == ([5], [])


def test_a_native_under_another_name_is_noticed(tmp_path):
    events = []
    write_target(tmp_path, POOLS[0], table=None, native="1abc.pdb")
    (pool,) = load_targets(tmp_path, Job(events.append)).pools
    assert (len(pool), pool.native.name) == (5, "1abc.pdb")
    assert any(isinstance(event, NativeGuessed) for event in events)


def test_nothing_labelled_is_a_problem_and_something_unlabelled_a_notice(tmp_path):
    with pytest.raises(NoLabels):
        load_targets(write_target(tmp_path, POOLS[0], table=None))
    with pytest.raises(NoLabels):
        labelled(POOLS, "rmsd", Job())
    events = []
    assert (
        labelled([POOLS[0], POOLS[1].without_labels()], "gdt_ts", Job(events.append)) == POOLS[:1]
    )
    assert isinstance(events[0], PoolsWithoutLabels)


def test_a_casp_target_comes_with_its_labels_and_its_peers(real_data):
    (pool,) = load_targets(real_data / "pools" / "test" / "casp" / "T0974s1").pools
    assert (pool.name, len(pool), pool.native) == ("T0974s1", 134, None)
    assert pool["gdt_ts"].max() == pytest.approx(0.8587)
    assert np.isfinite(pool["VoroMQA"]).any()
