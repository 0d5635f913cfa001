"""Folders, archives, names, and the way back to the files."""

import bz2
import gc
import gzip
import lzma
import os
import pickle
import tarfile
import tempfile

import pytest

from decoygui.io import limits
from decoygui.io.loading import read_pools
from decoygui.io.models import SourceChanged
from decoygui.io.scratch import ScratchFull
from decoygui.jobs.job import Cancelled, Job
from tests.io.samples import (
    SEQUENCE,
    assert_same,
    backbone,
    chain,
    load,
    mmcif_text,
    only_pool,
    pdb_text,
    reasons,
    silent_record,
    silent_text,
    spicker_text,
    tar_bytes,
    write,
    zip_bytes,
)

FILES = {
    "c/run.out": silent_text([chain(2), chain(3)]),
    "b.cif": mmcif_text([chain(1)]),
    "a.pdb": pdb_text(chain(0)),
    "c/z.pdb.gz": gzip.compress(pdb_text(chain(4)).encode()),
    "README": "Decoys.\n",
    "seq.fasta": ">a\nMKV\n",
    "c/score.sc": "SEQUENCE:\nSCORE: total_score description\nSCORE: 1 other\n",
    "._a.pdb": b"\0\5\26\7",
    "plot.png": b"\x89PNG",
}
ARCHIVES = {
    "models.tar": tar_bytes(FILES),
    "models.tgz": gzip.compress(tar_bytes(FILES)),
    "models.tar.bz2": bz2.compress(tar_bytes(FILES)),
    "models.tar.xz": lzma.compress(tar_bytes(FILES)),
    "models.zip": zip_bytes(FILES),
    "decoys.zip": zip_bytes({"models.tar": tar_bytes(FILES)}),
}
ONE = pdb_text(chain())


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize("archive", [None, *ARCHIVES])
def test_folders_and_archives_give_the_same_pool(tmp_path, archive):
    pool = only_pool(tmp_path / "T0001", {archive: ARCHIVES[archive]} if archive else FILES)
    assert pool.name == "T0001"
    assert list(pool.models) == ["a.pdb", "b.cif", "c/run.out:S_1", "c/run.out:S_2", "c/z.pdb.gz"]
    expected = [backbone(chain(seed)) for seed in range(5)]
    assert_same(pickle.loads(pickle.dumps(pool)).atoms(range(5))[:, :, :4], expected)


def test_colliding_names_get_the_inputs_name_in_front(tmp_path):
    write(tmp_path, {"one/a.pdb": ONE, "one/b.pdb": ONE, "two.tar": tar_bytes({"./a.pdb": ONE})})
    inputs = [tmp_path / "one", tmp_path / "two.tar", tmp_path / "one" / "b.pdb"]
    assert list(read_pools(inputs, Job()).pools[0].models) == [
        "one/a.pdb",
        "b.pdb",
        "two.tar/a.pdb",
    ]


def test_any_file_name_gives_a_name_that_can_be_written(tmp_path):
    pool = only_pool(tmp_path, {"模型 1.pdb": ONE, os.fsdecode(b"\xff.pdb"): ONE})
    assert list(pool.models) == ["模型 1.pdb", "?.pdb"]


def test_loops_broken_links_pipes_and_missing_files_are_listed(tmp_path):
    write(tmp_path, {"deep/a.pdb": ONE})
    (tmp_path / "deep" / "up").symlink_to(tmp_path)
    (tmp_path / "self.pdb").symlink_to("self.pdb")
    (tmp_path / "broken.pdb").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")
    loaded = read_pools([tmp_path, tmp_path / "missing.pdb"], Job())
    assert list(loaded.pools[0].models) == ["deep/a.pdb"]
    assert set(reasons(loaded)) == {"up", "self.pdb", "broken.pdb", "pipe", "missing.pdb"}


def test_a_picked_file_that_is_no_structure_is_always_listed(tmp_path):
    write(tmp_path, FILES)
    for name in ("README", "plot.png", "c/score.sc"):
        assert len(read_pools([tmp_path / name], Job()).skipped) == 1


def test_members_stay_in_the_scratch_folder_which_goes_with_the_pool(tmp_path, scratch):
    members = {"../up.pdb": ONE, f"{tmp_path}/absolute.pdb": ONE}
    files = {"a.zip": zip_bytes(members), "a.tgz": gzip.compress(tar_bytes(members))}
    pool = only_pool(tmp_path / "in", files)
    assert len(pool) == 4
    assert {path.name: path.read_bytes() for path in tmp_path.rglob("*.*")} == files
    assert len(list(scratch.iterdir())) == 1
    del pool
    gc.collect()
    assert not list(scratch.iterdir())


def test_links_in_a_tar_lead_only_to_its_members(tmp_path):
    write(tmp_path, {"outside.pdb": ONE})
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(tmp_path / "outside.pdb", "run/a.pdb")
        for name, target in (("run/best.pdb", "a.pdb"), ("out.pdb", f"{tmp_path}/outside.pdb")):
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, target
            archive.addfile(link)
    loaded = read_pools([tmp_path / "a.tar"], Job())
    assert list(loaded.pools[0].models) == ["run/a.pdb", "run/best.pdb"]
    assert list(reasons(loaded)) == ["out.pdb"]


def test_a_cut_archive_gives_its_whole_members_and_a_cut_model_gives_none(tmp_path):
    members = {f"{seed}.pdb": pdb_text(chain(seed)) for seed in range(10)}
    packed = gzip.compress(tar_bytes(members))
    files = {"a.tgz": packed[: len(packed) * 55 // 100], "b.gz": gzip.compress(ONE.encode())[:-4]}
    loaded = load(tmp_path, files)
    assert_same(loaded.pools[0].ca, [chain(seed) for seed in range(5)])
    assert set(reasons(loaded)) == {"a.tgz", "5.pdb", "b.gz"}


def test_input_past_the_limits_on_unpacking_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 2**20)
    nested = ONE.encode()
    for _ in range(limits.MAX_NESTING + 1):
        nested = gzip.compress(nested)
    files = {"a.pdb": ONE, "huge.bz2": bz2.compress(bytes(2**22)), "nested.gz": nested}
    loaded = load(tmp_path, files)
    assert len(loaded.pools[0]) == 1
    assert "unpacks" in reasons(loaded)["huge.bz2"] and "layers" in reasons(loaded)["nested.gz"]


@pytest.mark.parametrize("limit", ["MAX_MODELS", "MAX_POOL_BYTES"])
def test_too_many_models_are_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(limits.TooLarge):
        load(tmp_path, FILES)


def test_no_room_to_unpack_stops_the_load(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with pytest.raises(ScratchFull):
        load(tmp_path, FILES)


def test_cancel_stops_the_load(tmp_path):
    job = Job(lambda event: event.stage == "Reading models" and job.cancelled.set())
    with pytest.raises(Cancelled):
        read_pools([write(tmp_path, FILES)], job)


def test_a_changed_or_vanished_file_never_gives_other_atoms(tmp_path):
    pool = only_pool(tmp_path, FILES)
    (tmp_path / "a.pdb").write_text(ONE.replace(" O ", " N "))
    (tmp_path / "b.cif").unlink()
    for row, name in enumerate(["a.pdb", "b.cif"]):
        with pytest.raises(SourceChanged, match=name):
            pool.atoms([row])


def test_a_file_that_a_job_has_added_to_still_gives_its_atoms(tmp_path):
    pool = only_pool(tmp_path, FILES)
    write(tmp_path, {"c/run.out": FILES["c/run.out"] + silent_record("S_3", chain(9))})
    assert_same(pool.atoms([3])[0, :, :4], backbone(chain(3)))


def test_a_folder_whose_every_file_is_gzipped_keeps_its_scores_and_sequence(tmp_path):
    files = {
        "af/ranked_0.pdb": ONE,
        "af/ranking_debug.json": '{"plddts": {"model_1": 79.5}, "order": ["model_1"]}',
        "tasser/rep1.tra": spicker_text([chain(1), chain(2)]),
        "tasser/seq.fasta": f">a\n{SEQUENCE}\n",
    }
    loaded = load(tmp_path, {f"{k}.gz": gzip.compress(text.encode()) for k, text in files.items()})
    (pool,) = loaded.pools
    assert (len(pool), pool["af2_ranking_plddt"][0], loaded.skipped) == (3, 79.5, [])
