import gzip
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from decoygui.columns import Column, Role
from decoygui.geometry.native_match import NativeDoesNotMatch
from decoygui.io.loading import read_structure
from decoygui.io.pdb_writing import write_pdb
from decoygui.jobs.job import Job
from decoygui.residues import Residues
from decoygui.scoring.consensus import Consensus
from decoygui.workflows.compare import compare, describe_match
from decoygui.workflows.load import load
from decoygui.workflows.natives import LABELS, ChainsNotMeasured, NoNative, set_native
from decoygui.workflows.select import select_residues
from tests.geometry.structures import oligomer_pool, posed, residues_of
from tests.pools import noisy_pool, pool_of, random_chain, random_sequence
from tests.ubiquitin import PATH as UBIQUITIN

SEQUENCE, CHAIN = random_sequence(40), random_chain(40)


@pytest.fixture
def native_file(tmp_path):
    def write(ca=CHAIN, residues=None):
        path = tmp_path / "native.pdb"
        atoms = pool_of([ca]).atoms(np.array([0]))
        write_pdb(path, residues or Residues.single_chain(SEQUENCE), atoms)
        return path

    return write


def test_the_native_in_another_pose_is_perfect_and_its_mirror_image_is_not(native_file):
    pool = compare(pool_of(posed(np.stack([CHAIN, -CHAIN]))), native_file())
    assert [pool[name][0] for name in LABELS] == pytest.approx([0, 1, 1, 1, 1], abs=2e-3)
    assert pool["rmsd"][1] > 3 and pool["gdt_ts"][1] < 0.7
    assert {column.role for column in pool.columns.values()} == {Role.LABEL}


@pytest.mark.parametrize("packing", ["gzip", "zip", "xztar"])
def test_a_packed_native_is_the_plain_one(tmp_path, packing):
    packed = tmp_path / "pdb1ubq.ent.gz"
    packed.write_bytes(gzip.compress(Path(UBIQUITIN).read_bytes()))
    if packing != "gzip":
        packed = shutil.make_archive(tmp_path / "native", packing, tmp_path, packed.name)
    assert load(UBIQUITIN, native=packed)["gdt_ts"] == pytest.approx([1])
    np.testing.assert_array_equal(read_structure(packed)[1], read_structure(UBIQUITIN)[1])


@pytest.mark.parametrize(("name", "is_whole"), [("1ubq.pdb1", True), ("ensemble.pdb", False)])
def test_an_assembly_s_models_are_its_chains_and_a_missing_chain_is_told(tmp_path, name, is_whole):
    lines = [line for line in Path(UBIQUITIN).read_text().splitlines(True) if line[:4] == "ATOM"]
    near, far = (
        "".join(f"{line[:30]}{float(line[30:38]) + shift:8.3f}{line[38:]}" for line in lines)
        for shift in (30, 230)
    )
    first = "".join(lines)
    (tmp_path / name).write_text(f"MODEL 1\n{first}ENDMDL\nMODEL 2\n{near}ENDMDL\n")
    (tmp_path / "apart.pdb").write_text(f"{first}TER\n{far}")
    heard = []
    pool = load(tmp_path / "apart.pdb", native=tmp_path / name, job=Job(heard.append))
    assert pool["gdt_ts"] == pytest.approx([0.5 if is_whole else 1])
    assert any(isinstance(each, ChainsNotMeasured) for each in heard) != is_whole


def test_the_natives_length_counts_its_tag_but_not_its_gap_or_other_chains(native_file):
    kept = np.r_[0:20, 24:40]
    residues = residues_of("HHHH" + SEQUENCE[:20] + SEQUENCE[24:], random_sequence(30, 7))
    residues = replace(residues, numbers=np.r_[96:100, 100 + kept, 1:31])
    ca = np.concatenate([random_chain(4, 1) - 40, CHAIN[kept], random_chain(30, 2) + 90])
    pool = compare(pool_of(posed(CHAIN[None])), native_file(ca, residues))
    assert pool["gdt_ts"] == pytest.approx(36 / 40)
    assert np.flatnonzero(np.isnan(pool.residue_columns["lddt"].values)).tolist() == [
        20,
        21,
        22,
        23,
    ]
    models, marks, native = describe_match(pool).splitlines()[2:]
    assert f"----{SEQUENCE}" in models and marks.split() == ["|" * 20, "|" * 16]
    assert f"HHHH{SEQUENCE[:20]}----{SEQUENCE[24:]}" in native


def test_identical_chains_in_another_order_are_the_same_structure(native_file):
    chains = random_chain(60).reshape(3, 20, 3)
    models = np.stack([chains, chains[[1, 2, 0]], chains[[0, 2, 1]]]) + 1
    models[1, 0, 5] += 9
    pool = oligomer_pool(models)
    pool = compare(pool, native_file(chains[::-1].reshape(60, 3), pool.residues))
    assert pool["gdt_ts"] == pytest.approx([1, 59 / 60, 1])
    assert pool.residue_columns["lddt"].values[1].argmin() == 5


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_the_natives_order_does_not_matter_where_the_chains_ends_differ(native_file, order):
    chains = random_chain(80).reshape(2, 40, 3)
    pool = pool_of(posed(chains.reshape(1, 80, 3)[:, :-4]))
    pool = replace(pool, residues=residues_of(SEQUENCE, SEQUENCE[:-4]))
    pool = compare(pool, native_file(chains[order].reshape(80, 3), residues_of(SEQUENCE, SEQUENCE)))
    assert pool["rmsd"] == pytest.approx(0, abs=2e-3)
    assert pool["gdt_ts"] == pytest.approx(76 / 80)


def test_a_native_among_the_decoys_leaves_them_but_a_part_of_it_stays(native_file):
    ca = noisy_pool(5, 40).ca.round(3)
    ca[[3, 4]] = ca[1]
    pool = pool_of(ca, np.arange(40) < np.array([40, 40, 40, 40, 30])[:, None])
    for native in "model_1.pdb", native_file(ca[1]):
        assert set_native(pool, native).models.tolist() == [f"model_{row}.pdb" for row in (0, 2, 4)]
    assert compare(pool, "model_1.pdb")["gdt_ts"][-1] == 0.75


def test_a_model_with_none_of_the_natives_residues_scores_zero(native_file):
    pool = pool_of(noisy_pool(2, 40).ca, np.array([np.arange(40) >= 0, np.arange(40) >= 30]))
    pool = compare(pool, native_file(CHAIN[:30], Residues.single_chain(SEQUENCE[:30])))
    assert np.isnan(pool["rmsd"][1])
    assert [pool[name][1] for name in list(LABELS)[1:]] == [0, 0, 0, 0]


def test_a_selection_narrows_the_native_whichever_comes_first(native_file):
    ca = np.concatenate([CHAIN[:25], CHAIN[25:] + 50])
    pool, path = pool_of(posed(ca[None])), native_file()
    assert compare(pool, path)["gdt_ts"] == 25 / 40
    assert select_residues(compare(pool, path), "1-25")["gdt_ts"] == 1
    assert compare(select_residues(pool, "1-25"), path)["gdt_ts"] == 1


def test_computed_labels_replace_imported_ones_and_go_with_their_native(native_file):
    pool = noisy_pool(4, 40).with_columns(Column("rmsd", np.full(4, 99.0), Role.LABEL))
    pool = compare(pool, native_file())
    assert pool["rmsd"].max() < 20
    assert not set_native(pool, "model_0.pdb").columns


def test_the_native_of_another_protein_is_refused(native_file):
    with pytest.raises(NativeDoesNotMatch):
        compare(
            noisy_pool(4, 40), native_file(CHAIN, Residues.single_chain(random_sequence(40, 9)))
        )
    with pytest.raises(NoNative):
        compare(noisy_pool())


def test_labels_and_consensus_agree_with_the_truth_of_a_casp_target(real_data):
    folder = real_data / "pools/test/casp/T0644"
    pool = load(folder / "models.tar.xz", native=folder / "native.pdb")
    truth = pd.read_csv(folder / "truth.tsv", sep="\t", index_col="model").loc[pool.models]
    for name, tolerance in {"rmsd": 0.002, "gdt_ts": 0.005, "tm_score": 0.002}.items():
        assert np.abs(pool[name] - truth[name]).mean() < tolerance
    assert np.corrcoef(Consensus().predict(pool).score, truth["gdt_ts"])[0, 1] > 0.93
