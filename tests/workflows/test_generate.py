import numpy as np
import pytest
from Bio.PDB import PDBParser, calc_dihedral
from scipy.spatial.distance import pdist, squareform

import decoygui
from decoygui.geometry.generation import forces
from decoygui.geometry.generation.backbone import build, ideal_backbone, internal_coordinates
from decoygui.io.loading import read_structure
from decoygui.io.output import CannotWrite
from decoygui.io.pdb_writing import write_pdb
from decoygui.workflows.generate import CannotGenerate

NATIVE = decoygui.EXAMPLE_NATIVE


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return decoygui.generate(NATIVE, 200, tmp_path_factory.mktemp("decoys"))


@pytest.fixture(scope="module")
def pool(folder):
    return decoygui.load(folder, native=NATIVE)


def test_torsions_agree_with_biopython_and_rebuild_the_native():
    chain = PDBParser(QUIET=True).get_structure("", NATIVE)[0]["A"]
    atoms = read_structure(NATIVE)[1]
    torsions, bonds = internal_coordinates(atoms)
    names = (9, "C"), (10, "N"), (10, "CA"), (10, "C"), (11, "N"), (11, "CA")
    points = [chain[number][name].get_vector() for number, name in names]
    expected = [calc_dihedral(*points[start : start + 4]) for start in range(3)]
    assert torsions[9] == pytest.approx(expected, abs=1e-4)

    rebuilt = np.empty((76, 5, 3))
    build(torsions, bonds, rebuilt)
    assert pdist(rebuilt[:, 1]) == pytest.approx(pdist(atoms[:, 1]), abs=1e-2)
    # The same distances from N, CA and C would also fit a D amino acid's CB, but not from O.
    to_oxygen = [np.linalg.norm(each[:-1, 4] - each[:-1, 3], axis=1) for each in (rebuilt, atoms)]
    assert np.nanmean(np.abs(to_oxygen[0] - to_oxygen[1])) < 0.1


def test_an_ideal_helix_rises_one_and_a_half_angstroms_a_residue():
    ca = ideal_backbone(np.radians([[-57, -47, 180]] * 19))[:, 1]
    assert np.linalg.norm(ca[18] - ca[0]) / 18 == pytest.approx(1.5, abs=0.08)


def test_torques_are_the_gradient_of_the_energy():
    atoms = read_structure(NATIVE)[1][:20]
    torsions, bonds = internal_coordinates(atoms)
    guide = np.ascontiguousarray(atoms[:, 1].T * 0.8)

    def energy_and_torques(torsions):
        backbone, gradient, torques = np.empty((20, 5, 3)), np.zeros((20, 5, 3)), np.zeros(40)
        build(torsions, bonds, backbone)
        ca = np.ascontiguousarray(backbone[:, 1].T, np.float32)
        energy = forces.clash_energy(backbone, np.full((20, 5), 1.9), 2.0, gradient)[0]
        energy += forces.guide_energy(ca, guide, np.ones(20, np.float32), 0.5, gradient)
        energy += forces.size_energy(ca, 5.0, gradient)
        forces.to_torques(backbone, gradient, torques)
        return energy, torques

    for index in (9, 16, 23):
        nudge = np.zeros_like(torsions)
        nudge[index // 2, index % 2] = 1e-3
        rise = energy_and_torques(torsions + nudge)[0] - energy_and_torques(torsions - nudge)[0]
        assert energy_and_torques(torsions)[1][index] == pytest.approx(rise / 2e-3, rel=0.02)


def test_decoys_run_from_near_native_to_misfolded_and_say_what_they_are(pool):
    assert pool.generated
    assert (len(pool), len(pool.residues)) == (200, 76)
    assert np.histogram(pool["rmsd"], [0, 1, 3, 6, 10, 30])[0].min() >= 3


def test_decoys_are_unbroken_compact_and_free_of_clashes(pool):
    distances = np.array([squareform(pdist(ca)) for ca in pool.ca])
    assert np.diagonal(distances, 1, 1, 2) == pytest.approx(3.8, abs=0.15)
    assert distances[:, *np.triu_indices(76, 2)].min() > 3.4
    radii = np.sqrt(pool.ca.var(axis=1).sum(axis=1))
    assert radii.max() < 1.21 * np.sqrt(pool.native.ca.var(axis=0).sum())


def test_one_seed_gives_the_same_decoys_in_either_format(pool, tmp_path):
    def silent(seed):
        settings = decoygui.GenerateSettings(format="silent", seed=seed)
        return decoygui.load(decoygui.generate(NATIVE, 5, tmp_path / str(seed), settings))

    same, rows = silent(0), np.arange(5)
    assert same.generated
    np.testing.assert_allclose(same.atoms(rows), pool.atoms(rows), atol=1e-3)
    assert np.abs(silent(1).ca - same.ca).max() > 1


@pytest.mark.parametrize("format", ["pdb", "silent"])
def test_chains_and_gaps_of_the_native_are_kept(tmp_path, format):
    residues, atoms = read_structure(NATIVE)
    kept = np.r_[2:20, 24:76]
    residues = residues.take(kept)
    residues.chains[40:] = "B"
    write_pdb(tmp_path / "native.pdb", residues, atoms[None, kept])
    settings = decoygui.GenerateSettings(format=format)
    folder = decoygui.generate(tmp_path / "native.pdb", 3, tmp_path / "out", settings)
    made = decoygui.load(folder).residues
    assert list(map(made.label, range(70))) == list(map(residues.label, range(70)))


def test_earlier_decoys_are_never_overwritten(folder):
    with pytest.raises(CannotWrite):
        decoygui.generate(NATIVE, 1, folder)


def test_a_native_with_no_backbone_is_refused(tmp_path):
    lines = [line for line in NATIVE.read_text().splitlines() if line[12:16] == " CA "]
    (tmp_path / "trace.pdb").write_text("\n".join(lines) + "\n")
    with pytest.raises(CannotGenerate, match="0 residues"):
        decoygui.generate(tmp_path / "trace.pdb", 1, tmp_path / "out")


def test_residues_with_their_atoms_at_the_origin_are_left_out(tmp_path):
    residues, atoms = read_structure(NATIVE)
    atoms[-3:] = 0
    write_pdb(tmp_path / "padded.pdb", residues, atoms[None])
    pool = decoygui.load(decoygui.generate(tmp_path / "padded.pdb", 2, tmp_path / "out"))
    assert pool.mask.shape == (2, len(residues) - 3)
