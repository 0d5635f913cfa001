import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from decoygui.amino_acids import ATOM_SLOTS, CA
from decoygui.io.loading import extend_pool
from decoygui.io.project.packing import pack_atoms, unpack_atoms
from decoygui.io.project.structures import FilesHaveGone
from decoygui.jobs.job import Job
from decoygui.workflows.load import load, load_all
from decoygui.workflows.projects import open_project, save_project
from tests.io import samples
from tests.projects import (
    all_atoms,
    assert_same_pool,
    listening,
    marked_project,
    with_marks,
    write_decoys,
)

same = np.testing.assert_array_equal


def rows_with_records(pool):
    return [row for row in range(len(pool)) if pool.originals.record(row) is not None]


@given(
    arrays(np.float32, (2, 3, ATOM_SLOTS, 3), elements=st.floats(-1e4, 1e4, width=32)),
    arrays(bool, (2, 3, ATOM_SLOTS)),
)
def test_packing_loses_nothing(atoms, absent):
    ca = atoms[:, :, CA].copy()
    atoms[absent] = atoms[:, :, CA] = np.nan
    same(list(map(unpack_atoms, pack_atoms(atoms, ca), ca)), atoms)


def test_atoms_from_pdb_files_take_two_bytes_a_coordinate(folder):
    pool = load(folder)
    atoms = all_atoms(pool)
    coordinates, bits = np.isfinite(atoms[0]).sum() - pool.ca[0].size, atoms[0, :, :, 0].size
    sizes = {len(blob) for blob in pack_atoms(atoms, pool.ca)}
    assert sizes == {1 + np.ceil(bits / 8) + 2 * coordinates}


def test_without_the_folder_it_has_every_atom_and_the_chosen_records(folder, path):
    project = marked_project(folder)
    atoms, text = all_atoms(project.pools[0]), (folder / "model_22.pdb").read_bytes()
    save_project(project, path)
    shutil.rmtree(folder)
    pool, chosen = load(path), [*range(20), 21, 22]
    same(all_atoms(pool), atoms)
    assert rows_with_records(pool) == chosen
    assert pool.originals.record(22) == (".pdb", b"", text)
    assert pool.originals.record(23) is None


def test_other_records_come_only_from_unchanged_files(folder, path):
    project = marked_project(folder)
    atoms = all_atoms(project.pools[0])
    save_project(project, path)
    shutil.copy(folder / "model_00.pdb", folder / "model_20.pdb")
    pool = load(path)
    assert rows_with_records(pool) == [*range(20), 21, 22, 23]
    same(all_atoms(pool), atoms)
    assert pool.originals.record(23).body == (folder / "model_23.pdb").read_bytes()


def test_an_archive_that_moved_with_the_project_is_found(folder, path, tmp_path):
    archive = shutil.make_archive(folder, "gztar", folder)
    shutil.rmtree(folder)
    project = marked_project(archive)
    save_project(project, path)
    moved = path.parent.rename(tmp_path / "there")
    same(all_atoms(load(moved / path.name)), all_atoms(project.pools[0]))


def test_all_records_stay_through_later_saves(folder, path):
    atoms = all_atoms(load(folder))
    save_project(marked_project(folder), path, records="all")
    shutil.rmtree(folder)
    save_project(open_project(path), path)
    save_project(load(path, residues="3-15"), narrow := path.with_stem("narrow"))
    same(all_atoms(load(path)), atoms)
    same(all_atoms(load(narrow)), atoms[:, 2:15])
    assert load(narrow).originals.record(23) is not None


def test_a_model_flagged_later_gets_its_record_then(folder, path):
    save_project(marked_project(folder), path)
    save_project(with_marks(load(path), {23: "flagged"}), path)
    shutil.rmtree(folder)
    assert rows_with_records(load(path)) == [*range(20), 21, 22, 23]


def test_saving_again_after_the_folder_has_gone_keeps_what_the_file_had(folder, path):
    project = marked_project(folder)
    atoms = all_atoms(project.pools[0])
    save_project(project, path)
    shutil.rmtree(folder)
    job, events = listening()
    save_project(project, path, job=job)
    same(all_atoms(load(path)), atoms)
    assert not any(isinstance(each, FilesHaveGone) for each in events)


def test_files_that_went_before_the_first_save_do_not_stop_it(folder, path):
    project = marked_project(folder)
    (folder / "model_03.pdb").unlink()
    job, events = listening()
    save_project(project, path, job=job)
    assert_same_pool(load(path), project.pools[0])
    assert any(isinstance(each, FilesHaveGone) for each in events)
    same(load(path).atoms([2, 4]), project.pools[0].atoms([2, 4]))


def test_an_open_pool_outlives_its_file_and_crosses_to_other_processes(folder, path):
    atoms = all_atoms(load(folder))
    save_project(marked_project(folder), path)
    pool = load(path)
    path.unlink()
    same(all_atoms(pool), atoms)
    same(all_atoms(pickle.loads(pickle.dumps(pool))), atoms)


def test_adding_the_folder_again_adds_only_its_new_models(folder, path):
    save_project(marked_project(folder), path)
    write_decoys(folder, [24, 25])
    (extended,) = extend_pool(load(path), [folder], Job()).pools
    save_project(extended, path, records="all")
    expected = all_atoms(load(folder))
    shutil.rmtree(folder)
    same(all_atoms(load(path)), expected)


def test_silent_records_come_back_with_their_header(tmp_path, path):
    text = samples.silent_text([samples.chain(seed) for seed in range(3)])
    (file := tmp_path / "decoys.out").write_text(text)
    atoms = all_atoms(load(file))
    save_project(load(file), path)
    file.unlink()
    records = [load(path).originals.record(row) for row in range(3)]
    assert records[0].header + b"".join(each.body for each in records) == text.encode()
    same(all_atoms(load(path)), atoms)


@pytest.mark.parametrize("source", ["alphafold3", "colabfold", "itasser", "md", "nmr"])
def test_real_inputs_give_the_same_atoms_kept_or_reread(real_data, path, source):
    loaded = load_all(real_data / "formats" / source)
    # With no ranking and over twenty rows, no record is kept.
    repeated = [pool.take(np.arange(21) % len(pool)) for pool in loaded.pools]
    for records, pools in (("all", loaded.pools), ("chosen", repeated)):
        path.unlink(missing_ok=True)
        save_project(replace(loaded, pools=pools, inputs={}), path, records)
        for opened, pool in zip(open_project(path).pools, pools, strict=True):
            assert_same_pool(opened, pool)
            same(all_atoms(opened), all_atoms(pool))
            assert opened.originals.record(0) == pool.originals.record(0)
            np.testing.assert_equal(opened.originals.pae(0), pool.originals.pae(0))
