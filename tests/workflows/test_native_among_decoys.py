"""A native that was loaded with its decoys gives the same results as one that was kept apart."""

import numpy as np
import pytest

from decoygui.io.sources import BadFile
from decoygui.workflows.load import load, load_all
from decoygui.workflows.natives import LABELS, set_native
from decoygui.workflows.projects import save_project
from decoygui.workflows.rank import rank
from tests.io.samples import pdb_text, write
from tests.pools import random_chain, random_sequence

SEQUENCE, CHAIN = random_sequence(50), random_chain(50)
NOISE = np.random.default_rng(0).normal(size=(6, 50, 3))
DECOYS = {
    f"d{row}.pdb": pdb_text((CHAIN + NOISE[row])[5:45], SEQUENCE[5:45], range(6, 46))
    for row in range(3)
}
WHOLE = pdb_text(CHAIN, SEQUENCE)
ENSEMBLE = "EXPDTA    SOLUTION NMR\n" + "".join(
    f"MODEL {number:8}\n{pdb_text(ca, SEQUENCE)}ENDMDL\n"
    for number, ca in enumerate([CHAIN, *(CHAIN + NOISE[3:] / 5)], 1)
)
WITH_PARTNER = WHOLE + pdb_text(random_chain(30, 5) + 60, random_sequence(30, 5), chain="B")


@pytest.mark.parametrize("is_by_name", [False, True])
@pytest.mark.parametrize(
    ("file", "text", "model"),
    [
        ("native.pdb", WHOLE, "native.pdb"),
        ("answer.pdb", WHOLE, "answer.pdb"),  # not noticed, so it lengthens the pool
        ("answer.pdb", WITH_PARTNER, "answer.pdb"),  # and this is a pool of its own
        ("nmr.pdb", ENSEMBLE, "nmr.pdb:1"),
    ],
    ids=["noticed", "longer", "complex", "ensemble"],
)
def test_labels_and_scores_are_those_of_the_decoys_alone(tmp_path, file, text, model, is_by_name):
    mixed = write(tmp_path / "mixed", {**DECOYS, file: text})
    expected = rank(load(write(tmp_path / "apart", DECOYS), mixed / file), "consensus")
    found = rank(load(mixed, model if is_by_name else mixed / file), "consensus")
    assert found.models.tolist() == list(DECOYS)
    assert len(found.native.residues) == 50
    for name in (*LABELS, "score", "coverage"):
        assert found[name] == pytest.approx(expected[name]), name


@pytest.mark.parametrize("name", ["native.pdb", "answer.pdb"])
def test_a_projects_model_can_become_its_native(tmp_path, name):
    loaded = load_all(write(tmp_path / "run", {**DECOYS, name: WHOLE}))
    save_project(rank(loaded.pools[0], "consensus"), tmp_path / "one.decoyproj")
    save_project(load_all(tmp_path / "one.decoyproj", name), tmp_path / "two.decoyproj")
    again = load_all(tmp_path / "two.decoyproj")
    (pool,) = again.pools
    assert (pool.mask.shape, len(pool.native.residues), again.natives) == ((3, 40), 50, {})
    assert pool.atoms(np.arange(3))[:, :, 1] == pytest.approx(pool.ca)


def test_a_design_on_the_natives_backbone_stays(tmp_path):
    mutant = "WW" + SEQUENCE[2:20] + "WW" + SEQUENCE[22:]
    write(tmp_path, {**DECOYS, "design.pdb": pdb_text(CHAIN, mutant), "answer.pdb": WHOLE})
    decoys, design = load_all(tmp_path, tmp_path / "answer.pdb").pools
    assert (len(decoys), design["gdt_ts"].tolist()) == (3, [1])


def test_a_folder_of_many_files_is_not_taken_for_a_native(tmp_path):
    with pytest.raises(BadFile, match="3 structure files"):
        set_native(load(write(tmp_path, DECOYS)), tmp_path)
