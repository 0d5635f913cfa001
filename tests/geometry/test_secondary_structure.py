import mdtraj
import numpy as np
import pytest

from decoygui.geometry.secondary_structure import Secondary, bonded, secondary_structure
from decoygui.residues import Residues
from tests.ubiquitin import PATH, in_two_chains, ubiquitin, ubiquitin_pool


def assign(ca, mask=None):
    mask = np.ones(len(ca), bool) if mask is None else mask
    return secondary_structure(Residues.single_chain("A" * len(ca)), ca, mask)


def agreement_with_dssp(path):
    """For each residue. DSSP finds hydrogen bonds, from atoms that we never look at."""
    structure = mdtraj.load_pdb(str(path), no_boxchk=True)
    dssp = mdtraj.compute_dssp(structure, simplified=False)[0]
    atoms = [a for a in structure.topology.atoms_by_name("CA") if dssp[a.residue.index] != "NA"]
    kinds = {**dict.fromkeys("HGI", Secondary.HELIX), "E": Secondary.STRAND}
    expected = [kinds.get(dssp[atom.residue.index], Secondary.LOOP) for atom in atoms]
    return assign(structure.xyz[0, [atom.index for atom in atoms]] * 10) == expected


def test_ubiquitin_agrees_with_dssp():
    assert agreement_with_dssp(PATH).mean() > 0.85


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_real_proteins_agree_with_dssp(real_data):
    paths = sorted((real_data / "natives" / "paper").glob("*.pdb"))
    assert np.concatenate([agreement_with_dssp(path) for path in paths]).mean() > 0.85


def test_a_mirror_image_keeps_its_helices_and_strands():
    assert np.array_equal(assign(ubiquitin() * [1, 1, -1]), assign(ubiquitin()))


def test_an_extended_chain_with_no_partner_is_no_strand():
    zigzag = np.array([[3.3 * i, 1.9 * (i % 2), 0] for i in range(20)])
    assert not assign(zigzag).any()
    sheet = np.concatenate([zigzag, zigzag[::-1] + np.array([0, 0, 4.8])])
    assert (assign(sheet)[2:18] == Secondary.STRAND).all()


def test_absent_residues_are_never_helix_or_strand():
    mask = np.ones(76, bool)
    mask[[3, 27]] = False
    assert assign(ubiquitin())[[3, 27]].tolist() == [Secondary.STRAND, Secondary.HELIX]
    assert not assign(ubiquitin(), mask)[[3, 27]].any()


def test_chains_gaps_and_stretched_bonds_are_breaks():
    pool = in_two_chains(ubiquitin_pool(1), 30)
    ca, mask = pool.ca[0].copy(), pool.mask[0].copy()
    ca[60:] += 20
    mask[10] = False
    assert np.flatnonzero(~bonded(pool.residues, ca, mask)).tolist() == [9, 10, 29, 59]


@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_a_tiny_chain_is_all_loop(length):
    assert assign(ubiquitin()[24 : 24 + length]).tolist() == [Secondary.LOOP] * length
