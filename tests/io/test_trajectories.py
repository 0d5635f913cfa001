import bz2

import numpy as np
import pytest
from Bio.SeqUtils import seq3

from decoygui.io.loading import read_pools
from decoygui.io.models import CUT_SHORT
from decoygui.jobs.job import Job
from tests.io.samples import (
    SEQUENCE,
    assert_same,
    backbone,
    chain,
    load,
    only_pool,
    pdb_text,
    reasons,
    seq_dat,
    spicker_text,
    tar_bytes,
    write,
    write_trajectory,
)

MODELS = np.array([chain(seed) for seed in range(1, 4)])
ATOMS = np.array([backbone(ca) for ca in MODELS])
FRAMES = ATOMS.reshape(3, -1, 3)
NAMES = [
    (number, seq3(letter).upper(), atom)
    for number, letter in enumerate(SEQUENCE, 1)
    for atom in ("N", "CA", "C", "O")
]
TOPOLOGIES = {
    "top.pdb": pdb_text(chain()),
    "top.gro": "title\n120\n" + "".join(f"{n:5}{r:<5}{a:>5}    1\n" for n, r, a in NAMES),
    "top.psf": "PSF\n\n 120 !NATOM\n" + "".join(f"1 PROA {n} {r} {a} C\n" for n, r, a in NAMES),
}
both_kinds = pytest.mark.parametrize("name", ["run.xtc", "run.dcd"])


@both_kinds
@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_a_trajectory_finds_the_topology_beside_it(tmp_path, name, topology):
    write_trajectory(write(tmp_path, {topology: TOPOLOGIES[topology]}) / name, FRAMES)
    (pool,) = read_pools([tmp_path / name], Job()).pools
    assert (pool.residues.sequence, pool.models[2]) == (SEQUENCE, f"{name}:3")
    assert_same(pool.ca, MODELS, 0.006)
    assert_same(pool.atoms([0, 1, 2])[:, :, :4], ATOMS, 0.006)


def test_xtc_coordinates_of_a_very_wide_range_are_read(tmp_path):
    frames = FRAMES.copy()
    frames[:, -1] = [[200_000, 0, 0], [90_000, 90_000, 90_000], [0, 0, 0]]
    write_trajectory(tmp_path / "run.xtc", frames)
    pool = only_pool(tmp_path, {"top.gro": TOPOLOGIES["top.gro"]})
    assert_same(pool.atoms([0, 1, 2])[:, :, :4].reshape(3, -1, 3), frames, 0.03)


@both_kinds
def test_a_chain_cut_by_the_periodic_box_is_made_whole(tmp_path, name):
    write_trajectory(tmp_path / name, FRAMES % 60, box=60)
    atoms = only_pool(tmp_path, {"top.gro": TOPOLOGIES["top.gro"]}).atoms([0, 1, 2])[:, :, :4]
    assert_same(atoms - atoms[:, :1, 1:2], ATOMS - ATOMS[:, :1, 1:2], 0.02)


@both_kinds
def test_a_cut_trajectory_in_an_archive_gives_its_whole_frames(tmp_path, name):
    write_trajectory(tmp_path / name, FRAMES)
    members = {name: (tmp_path / name).read_bytes()[:-50], "top.psf": TOPOLOGIES["top.psf"]}
    loaded = load(tmp_path / "in", {"md.tar": tar_bytes(members)})
    assert_same(loaded.pools[0].ca, MODELS[:2], 0.006)
    assert reasons(loaded) == {f"{name}:3": CUT_SHORT}


def test_another_system_with_as_many_atoms_is_no_topology(tmp_path):
    write_trajectory(tmp_path / "run.dcd", np.random.default_rng(0).permuted(FRAMES, axis=1))
    assert "topology" in reasons(load(tmp_path, {"top.gro": TOPOLOGIES["top.gro"]}))["run.dcd"]


def test_spicker_blocks_take_their_sequence_from_seq_dat(tmp_path):
    text = spicker_text(MODELS)
    files = {"rep1.tra.bz2": bz2.compress(text.encode()), "rep2.tra": text[:-2]}
    assert all("seq.dat" in reason for reason in reasons(load(tmp_path, files)).values())
    loaded = load(tmp_path, {"seq.dat": seq_dat()})
    assert loaded.pools[0].residues.sequence == SEQUENCE
    assert_same(loaded.pools[0].atoms(np.arange(5))[:, :, 1], MODELS[[0, 1, 2, 0, 1]])
    assert reasons(loaded) == {"rep2.tra:3": CUT_SHORT}
