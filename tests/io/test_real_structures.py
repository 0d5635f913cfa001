import csv

import biotraj
import gemmi
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from decoygui.amino_acids import HEAVY_ATOMS
from decoygui.geometry.matching import match_residues
from decoygui.io.loading import read_pools, read_structure
from decoygui.jobs.job import Job
from tests.io.samples import assert_same


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def first_pool(*paths):
    return read_pools(paths, Job()).pools[0]


def rmsd(first, second):
    centred = (points - points.mean(axis=0, dtype=float) for points in (first, second))
    return Rotation.align_vectors(*centred)[1] / np.sqrt(len(first))


def test_every_sample_has_its_models_and_residues(real_data):
    for row in rows_of(real_data / "formats" / "expected.tsv"):
        if row["models"] and "trpcage" not in row["file"]:
            pools = read_pools([real_data / "formats" / row["file"]], Job()).pools
            found = sum(map(len, pools)), len(pools[0].residues)
            assert found == (int(row["models"]), int(row["residues"])), row["file"]


def test_only_the_cut_record_is_skipped_among_all_the_samples(real_data):
    skipped = read_pools([real_data / "formats"], Job()).skipped
    assert [each.source.rpartition("/")[2] for each in skipped] == ["rep1.tra:248"]


def test_every_pool_loads_whole_and_matches_its_native_as_tmscore_did(real_data):
    for row in rows_of(real_data / "pools" / "index.tsv"):
        folder = real_data / "pools" / row["pool"]
        loaded = read_pools([folder / "models.tar.xz"], Job())
        (pool,) = loaded.pools
        truth = {each["model"]: each for each in rows_of(folder / "truth.tsv")}
        assert (pool.name, len(pool.residues)) == (folder.name, int(row["residues"]))
        assert sorted(pool.models) == sorted(truth), folder
        assert not loaded.skipped and not loaded.natives, folder
        for native in folder.glob("native.*"):
            residues, atoms = read_structure(native)
            match = match_residues(pool.residues, residues)
            shared = pool.mask[0] & (match >= 0)
            # Letters alone leave it open on which side of a gap a few CAMEO residues lie.
            tolerance = 0.03 if "cameo" in row["pool"] else 0.002
            expected = pytest.approx(float(truth[pool.models[0]]["rmsd"]), abs=tolerance)
            assert rmsd(pool.ca[0, shared], atoms[match[shared], 1]) == expected, folder


def test_rmsds_equal_rosettas_own(real_data):
    folder = real_data / "formats" / "rosetta" / "binary_abinitio_100"
    pool, native = first_pool(folder / "AbRelax.out"), read_structure(folder / "2LZMA.pdb")[1][:, 1]
    assert_same([rmsd(ca, native) for ca in pool.ca], pool["rms"], 0.001)


@pytest.mark.parametrize(
    ("folder", "slots", "tolerance"),
    [
        ("binary_fullatom", 14, 0.001),
        ("binary_virtual_residue", 14, 0.001),
        ("binary_centroid", 14, 0.001),
        ("binary_mixed_lengths", 3, 0.001),
        ("torsion_centroid", 5, 0.25),
        ("torsion_fullatom", 3, 0.25),
    ],
)
def test_silent_atoms_equal_those_of_the_extracted_model(real_data, folder, slots, tolerance):
    folder = real_data / "formats" / "rosetta" / folder
    ours = read_structure(next(p for p in folder.iterdir() if p.suffix in (".out", ".silent")))[1]
    extracted = read_structure(next(folder.glob("*.pdb")))[1]
    assert_same(ours[:-1, :slots], extracted[:-1, :slots], tolerance)


@pytest.mark.parametrize("name", ["1k6p.pdb", "1orc.pdb", "1qys.cif", "1ujb.pdb", "2UUI.pdb"])
def test_heavy_atoms_equal_gemmis(real_data, name):
    residues, atoms = read_structure(real_data / "formats" / "natives" / name)
    structure = gemmi.read_structure(str(real_data / "formats" / "natives" / name))
    structure.remove_alternative_conformations()
    theirs = [
        residue
        for chain in structure[0]
        for residue in chain.get_polymer()
        if residue.find_atom("CA", "*")
    ]
    expected = np.full_like(atoms, np.nan)
    for slots, residue, letter in zip(expected, theirs, residues.sequence, strict=True):
        for atom in residue:
            if (atom_name := atom.name.replace("SE", "SD")) in HEAVY_ATOMS[letter]:
                slots[HEAVY_ATOMS[letter].index(atom_name)] = atom.pos.tolist()
    assert_same(atoms, expected)


def test_trajectories_equal_the_ensemble_that_they_were_made_from(real_data):
    formats = real_data / "formats"
    pool = first_pool(formats / "nmr" / "1l2y.pdb", formats / "md" / "trpcage")
    ensemble, dcd, xtc = pool.atoms(np.arange(114)).reshape(3, 38, 20, 14, 3)
    assert_same(dcd, ensemble)
    assert_same(xtc, ensemble, 0.006)


def test_a_solvated_trajectory_equals_biotrajs(real_data):
    path = real_data / "formats" / "md" / "gromacs" / "cobrotoxin.xtc"
    lines = path.with_suffix(".pdb").read_text().splitlines()
    names = np.array([line[12:16] for line in lines if line.startswith(("ATOM", "HETATM"))])
    with biotraj.XTCTrajectoryFile(str(path)) as file:
        assert_same(first_pool(path).ca, 10 * file.read()[0][:, names == " CA "])
