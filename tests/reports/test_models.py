"""The chosen models as files, tags, silent records and CASP QA."""

import re
from dataclasses import replace

import gemmi
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

from decoygui.columns import Column, Role
from decoygui.io.models import SourceChanged
from decoygui.io.output import CannotWrite
from decoygui.reports.formats import ExportSettings
from decoygui.reports.inputs import WouldOverwriteInput
from decoygui.workflows.export import NothingChosen, chosen_rows, export, export_codes
from decoygui.workflows.generate import generate
from decoygui.workflows.load import load, load_all
from tests.io import samples
from tests.pools import noisy_pool
from tests.ubiquitin import PATH as NATIVE

CHAINS = [samples.chain(seed) for seed in range(3)]
EVERY = ExportSettings(choose="all")


def with_quality(pool, name="plddt", full=100):
    values = np.tile(np.linspace(0.2, 0.9, len(pool.residues)) * full, (len(pool), 1))
    return pool.with_columns(Column(name, values, Role.SCORE))


@pytest.mark.parametrize("choose", ["top", "distinct"])
def test_a_rejected_model_is_not_chosen_and_nor_is_its_copy(choose):
    pool = noisy_pool(3, 20).take([0, 0, 1, 2])
    pool = pool.with_columns(
        Column("rank", np.arange(1, 5), Role.DETAIL),
        Column("score", np.array([0.9, 0.9, 0.8, 0.7]), Role.SCORE),
        Column("duplicate_of", np.array(["", "first", "", ""], object), Role.DETAIL),
        Column("flag", np.array(["rejected", "", "", ""], object), Role.DETAIL),
    )
    pool = replace(pool, models=np.array(["first", "copy", "b", "c"], object))
    assert list(chosen_rows(pool, ExportSettings(choose=choose, count=2))) == [2, 3]


def test_files_of_one_model_come_back_byte_for_byte(tmp_path, by_energy):
    files = {
        "a.pdb": "REMARK mine\r\n" + samples.pdb_text(CHAINS[0]) + "END\nscore -5\n",
        "c.pdb": "TITLE long\n" + samples.ensemble_text(CHAINS[2:]) + "REMARK padding\n" * 80_000,
        "b.cif": "# Terms of use\n" + samples.mmcif_text(CHAINS[1:2]) + "loop_\n_after.item\n1\n",
    }
    pool = by_energy(samples.only_pool(tmp_path / "in", {"all.zip": samples.zip_bytes(files)}))
    export(pool, f"{tmp_path}/out/")
    listed = pd.read_csv(tmp_path / "out" / "models.csv")
    written = {row.model: (tmp_path / "out" / row.file).read_bytes() for row in listed.itertuples()}
    assert written == {name: text.encode() for name, text in files.items()}


@pytest.mark.parametrize(
    "files",
    [
        {"all.pdb": samples.ensemble_text(CHAINS)},
        {"all.cif": samples.mmcif_text(CHAINS)},
        {"all.out": samples.silent_text(CHAINS)},
        {"rep1.tra": samples.spicker_text(CHAINS), "seq.dat": samples.seq_dat()},
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_model_from_a_file_of_many_stands_alone(tmp_path, by_energy, files):
    export(by_energy(samples.load(tmp_path / "in", files).pools[0]), f"{tmp_path}/out/")
    listed = pd.read_csv(tmp_path / "out" / "models.csv")["file"]
    opened = re.findall(r"^open (.+)", (tmp_path / "out" / "open.cxc").read_text(), re.MULTILINE)
    for file, shown, ca in zip(listed, opened, CHAINS[::-1], strict=True):
        assert shown.endswith((".pdb", ".cif"))
        for name in file, shown:
            samples.assert_same(load(tmp_path / "out" / name).ca, [ca], 1e-3)


def test_silent_records_are_copied_under_their_own_headers(tmp_path, by_energy):
    records = [samples.silent_record(f"S_{n}", ca) for n, ca in enumerate(CHAINS)]
    first = samples.silent_header() + "REMARK BINARY SILENTFILE\n"
    second = samples.silent_header().replace("rms", "fa_atr")
    files = {"a.out": first + records[0] + records[1] + second + records[2]}
    export(
        by_energy(samples.only_pool(tmp_path, files)), [tmp_path / "b.silent", tmp_path / "b.tags"]
    )
    assert (tmp_path / "b.silent").read_text() == second + records[2] + first + "".join(
        records[1::-1]
    )
    assert (tmp_path / "b.tags").read_text() == "S_2\nS_1\nS_0\n"


def test_real_silent_files_survive_the_copy(real_data, tmp_path):
    pool = load(real_data / "pools/test/rosetta/2lzmA/models.tar.xz").take(np.array([7, 3]))
    export(pool, f"{tmp_path}/out/", EVERY)
    file = pd.read_csv(tmp_path / "out" / "models.csv")["file"][0]
    samples.assert_same(load(tmp_path / "out" / file).atoms([0]), pool.atoms([0]))


def test_only_silent_records_go_into_a_silent_file(tmp_path, by_energy):
    with pytest.raises(CannotWrite):
        export(by_energy(noisy_pool(2)), tmp_path / "out.silent")
    assert not list(tmp_path.iterdir())


def test_a_changed_input_leaves_no_half_of_an_export(tmp_path, by_energy):
    files = {f"{n}.pdb": samples.pdb_text(ca) for n, ca in enumerate(CHAINS)}
    pool = by_energy(samples.only_pool(tmp_path / "in", files))
    (tmp_path / "in" / "0.pdb").write_text("gone")
    with pytest.raises(SourceChanged):
        export(pool, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_superposed_models_coincide_and_carry_their_quality(tmp_path, by_energy):
    turned = CHAINS[0] @ Rotation.from_euler("xz", [1, 2]).as_matrix() + 30
    files = {"a.pdb": samples.pdb_text(turned), "b.pdb": samples.pdb_text(CHAINS[0])}
    pool = with_quality(by_energy(samples.only_pool(tmp_path / "in", files)))
    export(pool, f"{tmp_path}/out/", ExportSettings(superpose=True))
    for name in "m1_b.pdb", "m2_a.pdb":
        chain = gemmi.read_structure(str(tmp_path / "out" / name))[0][0]
        samples.assert_same([each["CA"][0].pos.tolist() for each in chain], CHAINS[0], 5e-3)
        samples.assert_same([each["O"][0].b_iso for each in chain], np.linspace(20, 90, 30), 0.01)


def test_generated_decoys_stay_labelled(tmp_path, by_energy):
    generate(NATIVE, 2, tmp_path / "in")
    pool = by_energy(load(tmp_path / "in"))
    export(pool, f"{tmp_path}/out/", ExportSettings(superpose=True))
    assert load_all(tmp_path / "out").pools[0].generated


def test_names_become_neither_paths_nor_commands(tmp_path, by_energy):
    names = ["../../up.pdb", "a; system rm x\nquit", "/abs, b", "模型", "$(x)`y`"]
    pool = by_energy(replace(noisy_pool(5), models=np.array(names, object), name="../pool"))
    export([pool, pool], f"{tmp_path}/deep/out/")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == 2 * (5 + 3)
    assert all(
        re.fullmatch(r"deep/out/\w+/\w+\.\w+", f.relative_to(tmp_path).as_posix()) for f in files
    )
    for script in (path for path in files if path.stem == "open"):
        loads = [line for line in script.read_text().splitlines() if ".pdb" in line]
        assert len(loads) == 5
        assert all(re.fullmatch(r"(load|open) \w+\.pdb(, \w+)?", line, re.ASCII) for line in loads)


def test_no_export_replaces_an_input(tmp_path, by_energy):
    text = samples.silent_text(CHAINS)
    pool = by_energy(samples.only_pool(tmp_path / "in", {"a.out": text}))
    (tmp_path / "link.csv").symlink_to(tmp_path / "in" / "a.out")
    for path in tmp_path / "in" / "a.out", tmp_path / "link.csv":
        with pytest.raises(WouldOverwriteInput):
            export(pool, path)
    with pytest.raises(CannotWrite):
        export(pool, tmp_path / "in")
    assert (tmp_path / "in" / "a.out").read_text() == text


def test_the_top_models_pass_over_copies_and_flags_choose_their_own(by_energy, tmp_path):
    pool = by_energy(noisy_pool(5))
    with pytest.raises(NothingChosen):
        export(pool, tmp_path / "a.tags", ExportSettings(choose="flagged"))
    pool = pool.with_columns(
        Column("duplicate_of", np.array(["", "", "", "", "model_3.pdb"], object), Role.DETAIL),
        Column("flag", np.array(["flagged", "rejected", "flagged", "", ""], object), Role.DETAIL),
    )
    assert list(chosen_rows(pool, ExportSettings(count=2))) == [4, 2]
    assert list(chosen_rows(pool, ExportSettings(choose="flagged"))) == [2, 0]


def test_casp_qa_has_scores_from_0_to_1_and_one_word_for_a_name(tmp_path, by_energy):
    names = np.array(["run/a b_TS1", "run/END", "run/0.5"], object)
    export(
        by_energy(replace(noisy_pool(3), models=names)),
        tmp_path / "a.qa",
        ExportSettings(target="T1"),
    )
    lines = [
        each for each in (tmp_path / "a.qa").read_text().splitlines() if each[:4] not in "REMAMETH"
    ]
    assert lines == [
        *("PFRMAT QA", "TARGET T1", "AUTHOR decoygui", "MODEL 1", "QMODE 1"),
        *("0.5_ 1.0000", "END_ 0.5000", "a_b_TS1 0.0000", "END"),
    ]


def test_casp_qa_mode_2_has_an_error_for_each_residue_of_the_target(tmp_path, by_energy):
    pool = by_energy(noisy_pool(2))
    with pytest.raises(CannotWrite):
        export(pool, tmp_path / "a.qa", ExportSettings(qmode=2))
    pool.mask[1, -1] = False
    pool = replace(pool, residues=replace(pool.residues, numbers=np.arange(3, 33)))
    pool = pool.with_columns(Column("local_lddt", np.full((2, 30), 0.7), Role.SCORE))
    export(pool, tmp_path / "a.qa", ExportSettings(qmode=2))
    assert (tmp_path / "a.qa").read_text().partition("QMODE 2")[2].split() == [
        *("model_1.pdb", "1.0000", "X", "X", *["1.5"] * 29, "X"),
        *("model_0.pdb", "0.0000", "X", "X", *["1.5"] * 30, "END"),
    ]


def test_codes_open_without_pickle(tmp_path):
    codes = np.float32([[0.5, 1], [2, 3]])
    pool = noisy_pool(2).with_embedding("pca", -codes).with_embedding("autoencoder", codes)
    export(pool, [tmp_path / "a.npy", tmp_path / "a.npz"])
    export_codes(pool, tmp_path / "a.csv", "pca")
    assert np.load(tmp_path / "a.npy").tolist() == codes.tolist()
    with np.load(tmp_path / "a.npz") as arrays:
        assert list(arrays["models"]) == list(pool.models)
    assert list(pd.read_csv(tmp_path / "a.csv")["pca_2"]) == [-1, -3]


def test_the_only_record_of_a_silent_file_is_listed_by_its_tag(tmp_path):
    pool = load(samples.write(tmp_path / "in", {"job7.out": samples.silent_text(CHAINS[:1])}))
    export(pool, tmp_path / "all.tags", EVERY)
    assert (tmp_path / "all.tags").read_text() == "S_1\n"
