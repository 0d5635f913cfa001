import io
import json
import shutil
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from decoygui.io.output import CannotWrite
from decoygui.io.project.archive import FORMAT_VERSION, BadProject, NewerProject
from decoygui.io.project.file import ProjectChanged
from decoygui.io.project.journal import Journal, journal_files
from decoygui.io.project.opening import MANIFEST
from decoygui.jobs.job import Cancelled, Job
from decoygui.workflows.load import load
from decoygui.workflows.projects import autosave, open_project, recover, save_project
from tests.faults.machine import disk_with_room_for
from tests.pools import noisy_pool
from tests.projects import all_atoms, assert_same_pool, marked_project, with_marks

HERE = Path(__file__).parent


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members[MANIFEST])
    change(manifest, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {MANIFEST: json.dumps(manifest)}).items():
            archive.writestr(name, content)


def noted(project, note):
    return replace(project, pools=[with_marks(project.pools[0], notes={0: note})])


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_file_of_each_format_version_opens(version):
    """These files are never made again. A new format version gets a new one."""
    project = open_project(HERE / f"version_{version}.decoyproj")
    (pool,) = project.pools
    assert (len(pool), pool.selection, len(project.inputs[pool.name].residues)) == (24, "2-11", 12)
    assert (pool["flag"][22], pool["note"][21]) == ("flagged", "Å <b>")
    assert pool.native is not None and pool.residue_columns["lddt"].values.shape == (24, 10)
    assert pool.makers["clusters"].radius == 2 and pool.makers["autoencoder"].seed == 7
    for name in ("pca", "isomap", "tsne"):
        codes = pool.makers[name].transform(pool)
        np.testing.assert_allclose(codes, pool.embeddings[name], atol=0.01)
    np.testing.assert_allclose(pool.makers["svm.scorer"].predict(pool).score, pool["score"], 1e-3)
    lines = pool.originals.record(22).body.decode().splitlines()
    second = [line for line in lines if line.startswith("ATOM") and int(line[22:26]) == 2]
    written = [[float(line[at : at + 8]) for at in (30, 38, 46)] for line in second]
    np.testing.assert_allclose(pool.atoms([22])[0, 0, : len(written)], written, atol=1e-4)
    assert np.isfinite(all_atoms(pool)[:, :, :4]).all()
    assert project.views["search"] == "model"


def test_a_newer_file_says_so(path):
    save_project(noisy_pool(), path)
    rewrite(path, lambda manifest, _: manifest.update(format_version=FORMAT_VERSION + 1, pools=0))
    with pytest.raises(NewerProject, match="Upgrade"):
        open_project(path)


def test_a_cut_or_changed_byte_is_refused_or_harmless(path):
    pool = noisy_pool(3, 5)
    save_project(pool, path)
    whole, refused = path.read_bytes(), 0
    for at in range(0, len(whole), 29):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :]):
            path.write_bytes(content)
            try:
                assert_same_pool(load(path), pool)
            except BadProject as problem:
                assert path.name in str(problem)
                refused += 1
    assert refused > len(whole) / 29


@pytest.mark.parametrize("ca", [np.zeros((2, 5, 3), np.float32), np.full((3, 5, 3), print)])
def test_arrays_of_the_wrong_shape_or_of_objects_are_refused(path, ca):
    save_project(noisy_pool(3, 5), path)
    np.save(content := io.BytesIO(), ca)
    rewrite(path, lambda m, parts: parts.update({m["pools"][0]["pool"]["ca"]: content.getvalue()}))
    with pytest.raises(BadProject):
        open_project(path)


_DYING = """
import os, signal, sys
from decoygui.jobs.job import Job
from decoygui.workflows.projects import open_project, save_project

class Dying(Job):
    def check(self):
        drafts = [each for each in os.listdir(os.path.dirname(sys.argv[1])) if each[0] == "."]
        self.calls = getattr(self, "calls", 0) + len(drafts)
        if self.calls > 9:
            os.kill(os.getpid(), signal.SIGKILL)

save_project(open_project(sys.argv[1]), sys.argv[1], job=Dying())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_in_the_middle_of_a_save_leaves_the_old_file(path, tmp_path, monkeypatch):
    save_project(noisy_pool(200), path)
    before = path.read_bytes()
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert (
        subprocess.run([sys.executable, "-c", _DYING, path], cwd=HERE.parents[2]).returncode == -9
    )
    (draft,) = path.parent.glob(".*/*.decoyproj")
    assert 0 < draft.stat().st_size < len(before)
    assert path.read_bytes() == before
    save_project(noisy_pool(), path)
    assert list(path.parent.iterdir()) == [path]


def test_a_disk_that_fills_at_any_point_leaves_the_old_file_and_no_litter(path):
    project = noisy_pool(200)
    save_project(project, path)
    before = path.read_bytes()
    for room in (0, 100, len(before) // 2, len(before) - 2000, len(before) - 100):
        with pytest.raises(CannotWrite), disk_with_room_for(room):
            save_project(project, path)
        assert path.read_bytes() == before
        assert list(path.parent.iterdir()) == [path]


def test_a_cancelled_save_leaves_nothing(path):
    job = Job(lambda _: job.cancelled.set())
    with pytest.raises(Cancelled):
        save_project(noisy_pool(), path, job=job)
    assert not path.parent.exists()


def test_of_two_who_opened_a_project_the_second_cannot_save_over_the_first(path):
    save_project(noisy_pool(), path)
    first, second = open_project(path), open_project(path)
    save_project(noted(first, "early"), path)
    save_project(noted(first, "first"), path)
    with pytest.raises(ProjectChanged):
        save_project(noted(second, "second"), path)
    save_project(noted(second, "second"), other := path.with_stem("other"))
    assert (load(path)["note"][0], load(other)["note"][0]) == ("first", "second")


def test_of_two_who_save_at_the_same_instant_one_is_refused(path, monkeypatch):
    save_project(noisy_pool(), path)
    both_ready, replace_file = threading.Barrier(2), Path.replace

    def replace_together(draft, target):
        """Without a lock both writers arrive here, each having found the file unchanged."""
        with suppress(threading.BrokenBarrierError):
            both_ready.wait(0.5)
        return replace_file(draft, target)

    projects = {note: noted(open_project(path), note) for note in ("first", "second")}
    monkeypatch.setattr(Path, "replace", replace_together)
    with ThreadPoolExecutor(2) as threads:
        saves = {note: threads.submit(save_project, each, path) for note, each in projects.items()}
    outcomes = {type(save.exception()): note for note, save in saves.items()}
    assert outcomes.keys() == {ProjectChanged, type(None)}
    assert load(path)["note"][0] == outcomes[type(None)]
    assert list(path.parent.iterdir()) == [path]


def test_an_autosave_writes_only_what_is_new_and_reads_no_decoy(folder, tmp_path):
    project, journal = marked_project(folder), Journal(home := tmp_path / "journal")
    atoms, away = all_atoms(project.pools[0]), folder.rename(tmp_path / "away")
    for note in ("one", "two", "three"):
        autosave(noted(project, note), journal)
    away.rename(folder)
    _, last = journal_files(home)
    with zipfile.ZipFile(last) as archive:
        assert len(archive.namelist()) == 3  # the manifest, the flags and the notes
    (pool,) = recover(home).pools
    assert_same_pool(pool, noted(project, "three").pools[0])
    np.testing.assert_array_equal(all_atoms(pool), atoms)


def test_an_autosave_of_a_project_needs_neither_its_file_nor_the_folder(folder, path, tmp_path):
    atoms = all_atoms(load(folder))
    save_project(marked_project(folder), path, "all")
    autosave(open_project(path), Journal(tmp_path / "journal"))
    shutil.rmtree(path.parent)
    np.testing.assert_array_equal(all_atoms(recover(tmp_path / "journal").pools[0]), atoms)
