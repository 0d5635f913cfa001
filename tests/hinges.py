"""Made-up pools whose shape in conformation space is known."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from decoygui.amino_acids import ATOM_SLOTS, CA
from decoygui.columns import Column, Role
from decoygui.native import Native
from tests.pools import pool_of, random_chain


def hinged(angles, length=24, seed=0):
    """(angles, length, 3): one chain, with its last third swung about a hinge."""
    chain, hinge = random_chain(length, seed), 2 * length // 3
    turns = Rotation.from_rotvec(np.outer(angles, [0, 0, 1])).as_matrix()
    ca = np.repeat(chain[None], len(angles), axis=0)
    ca[:, hinge:] = (chain[hinge:] - chain[hinge]) @ turns + chain[hinge]
    return ca


def hinged_pool(angles, noise=0.05, seed=0):
    """Each decoy has its own noise and pose, and a column with its angle in radians."""
    random = np.random.default_rng(seed + 1)
    ca = hinged(angles, seed=seed)
    ca += random.normal(size=ca.shape) * noise
    ca = ca @ Rotation.random(len(ca), rng=random).as_matrix()
    return pool_of(ca).with_columns(Column("angle", np.asarray(angles, float), Role.DETAIL))


def with_native(pool, ca):
    atoms = np.full((len(ca), ATOM_SLOTS, 3), np.nan, np.float32)
    atoms[:, CA] = ca
    return replace(pool, native=Native("native.pdb", pool.residues, atoms, np.arange(len(ca))))
