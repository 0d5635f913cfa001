from dataclasses import replace

import numpy as np
import pytest
from Bio.PDB.vectors import Vector, calc_angle, calc_dihedral
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, pdist

from decoygui.amino_acids import CA, CB
from decoygui.scoring.potentials import atom_pairs, references, trace
from decoygui.scoring.potentials.atom_pairs import BINS, TYPES
from decoygui.scoring.potentials.counts import Counts, shipped_counts
from training.potentials import count

EDGES = np.arange(BINS + 1) * 0.5


def slow_pairs(atoms, types):
    residue, slot = np.nonzero((types >= 0) & ~np.isnan(atoms[:, :, 0]))
    distances = cdist(atoms[residue, slot], atoms[residue, slot])
    first, second = np.nonzero((residue[:, None] < residue) & (distances < EDGES[-1]))
    kinds, table = types[residue, slot], np.zeros((len(TYPES), len(TYPES), BINS))
    np.add.at(table, (kinds[first], kinds[second], (distances[first, second] * 2).astype(int)), 1)
    return table


def test_atom_pairs_match_a_plain_count(ubiquitin):
    residues, atoms = ubiquitin
    atoms, types = atoms.copy(), atom_pairs.atom_types("X" + residues.sequence[1:])
    atoms[30:33], atoms[40, CB] = np.nan, np.nan
    expected, table = slow_pairs(atoms, types), atom_pairs.pair_table()
    atom_pairs.count_pairs(atoms, types, table)
    assert np.abs(table[:, :, :BINS] - expected).sum() <= 4  # rounding at the edge of a bin

    energies = np.random.default_rng(0).random(expected.shape)
    energy = atom_pairs.pair_energy(atoms, types, atom_pairs.pair_table(energies))
    assert energy == pytest.approx((expected * energies).sum(), rel=1e-4)


def test_a_trace_s_cells_match_plain_geometry(ubiquitin):
    residues, atoms = ubiquitin
    ca, types = atoms[:, CA].astype(float), trace.residue_types(residues.sequence)
    cells = np.zeros(trace.STARTS[-1])
    trace.count_trace(ca, types, cells)
    contact, pairing, shape, burial = trace.split_terms(cells).values()

    inner, kinds = ca[1:-1], types[1:-1]
    distances, apart = cdist(inner, inner), np.subtract.outer(*[np.arange(len(inner))] * 2)
    assert_array_equal(
        contact.sum(axis=(0, 1, 2, 3)), np.histogram(distances[apart > 4], np.arange(16))[0]
    )
    assert pairing.sum() == ((apart >= 3) & (distances < 7)).sum()

    along, bend = ca[2:] - ca[:-2], 2 * inner - ca[2:] - ca[:-2]
    out = bend - along * ((bend * along).sum(axis=1) / (along**2).sum(axis=1))[:, None]
    above = np.einsum("ijk,ik->ij", inner - inner[:, None], out) > 0
    expected = np.zeros_like(burial)
    np.add.at(expected, (kinds, (above & (distances < 12) & (abs(apart) >= 3)).sum(axis=1) // 2), 1)
    assert_array_equal(burial, expected)

    expected = np.zeros_like(shape[0])
    for start in range(len(ca) - 3):
        four = [Vector(point) for point in ca[start : start + 4]]
        angle = int((np.cos(calc_angle(*four[:3])) + 1) * 8)
        expected[types[start + 1], angle, int((calc_dihedral(*four) / np.pi + 1) * 12)] += 1
    assert_array_equal(shape[0], expected)


def test_counts_leave_out_bare_traces_and_survive_saving(ubiquitin, tmp_path):
    residues, atoms = ubiquitin
    bare = np.where(np.arange(14)[:, None] == CA, atoms, np.nan)
    counts = count([("whole", residues, atoms), ("bare", residues, bare)])
    assert list(counts.lengths) == [76]
    assert counts.gyration_radii[0] == pytest.approx(11.7, abs=0.2)
    assert counts.atom_pairs.sum() == 2 * counts.pair_totals[0]
    counts.write(tmp_path / "counts")
    for name, values in vars(Counts.read(tmp_path / "counts")).items():
        assert_array_equal(values, getattr(counts, name))


def ideal(distances, **sizes):
    histogram = np.histogram(distances, EDGES)[0]
    sizes = {name: np.array([value]) for name, value in sizes.items()}
    return replace(shipped_counts(), atom_pairs=histogram[None, None], **sizes)


def test_points_in_a_sphere_have_no_dope_energy():
    cube = np.random.default_rng(0).uniform(-14, 14, (5000, 3))
    ball = cube[np.linalg.norm(cube, axis=1) < 14]
    counts = ideal(pdist(ball), gyration_radii=np.sqrt(ball.var(axis=0).sum()), pair_totals=1)
    assert_allclose(references.dope_energies(counts)[0, 0, 4:], 0, atol=0.05)


def test_random_walks_have_no_rw_energy():
    steps = np.random.default_rng(0).normal(0, np.sqrt(460 / 3), (500_000, 4, 3))
    counts = ideal(np.linalg.norm(steps.cumsum(axis=1), axis=2), lengths=4, pair_totals=1)
    assert_allclose(references.rw_energies(counts)[0, 0, 8:], 0, atol=0.05)


def test_a_finite_ideal_gas_has_no_dfire_energy():
    counts = ideal(16 * np.random.default_rng(0).power(2.61, 1_000_000))
    assert_allclose(references.dfire_energies(counts)[0, 0, 5:], 0, atol=0.05)


@pytest.mark.parametrize("name", ["dfire", "dope", "rw"])
def test_shipped_counts_know_a_disulphide_from_a_clash(name):
    energies = getattr(references, f"{name}_energies")(shipped_counts())
    sulphur, carbon = TYPES.index(("C", "SG")), TYPES.index(("L", "CD1"))
    assert energies[sulphur, sulphur].argmin() == 4  # 2.05 angstroms
    assert energies[carbon, carbon, 4] > 2 > 0 > energies[carbon, carbon, 8]
