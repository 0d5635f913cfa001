"""Made-up pools whose shape in conformation space is known."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from decoygui.amino_acids import ATOM_SLOTS, CA
from decoygui.columns import Column, Role
from decoygui.native import Native
from tests.pools import pool_of, random_chain

LENGTH = 30  # of the chain with two hinges


def swing(ca, end, hinge, axis, angles):
    """Turn these residues of each model about the hinge, in place."""
    turns = Rotation.from_euler(axis, np.reshape(angles, (-1, 1))).as_matrix()
    ca[:, end] = (ca[:, end] - ca[:, [hinge]]) @ turns + ca[:, [hinge]]


def noisy_and_posed(ca, noise, random):
    ca = ca + random.normal(size=ca.shape) * noise
    return pool_of(ca @ Rotation.random(len(ca), rng=random).as_matrix())


def hinged(angles, length=24, seed=0):
    """(angles, length, 3): one chain, with its last third swung about a hinge."""
    ca, hinge = np.tile(random_chain(length, seed), (len(angles), 1, 1)), 2 * length // 3
    swing(ca, np.s_[hinge:], hinge, "z", angles)
    return ca


def hinged_pool(angles, noise=0.05, seed=0):
    """Each decoy has its own noise and pose, and a column with its angle in radians."""
    pool = noisy_and_posed(hinged(angles, seed=seed), noise, np.random.default_rng(seed + 1))
    return pool.with_columns(Column("angle", np.asarray(angles, float), Role.DETAIL))


def two_hinge_pool(count=120, seed=0):
    """Both ends swing, so the decoys lie on a curved surface, which a plane fits badly."""
    random, ca = np.random.default_rng(seed), np.tile(random_chain(LENGTH), (count, 1, 1))
    swing(ca, np.s_[:7], 7, "x", random.uniform(-2.5, 2.5, count))
    swing(ca, np.s_[23:], 22, "y", random.uniform(-2.5, 2.5, count))
    return noisy_and_posed(ca, 0.1, random)


def with_native(pool, ca):
    atoms = np.full((len(ca), ATOM_SLOTS, 3), np.nan, np.float32)
    atoms[:, CA] = ca
    return replace(pool, native=Native("native.pdb", pool.residues, atoms, np.arange(len(ca))))


def with_gaps(pool):
    """Every third decoy, from the second, lacks its first five residues."""
    mask = pool.mask.copy()
    mask[1::3, :5] = False
    return pool_of(pool.ca, mask)


def with_copies(pool, originals):
    """The pool, followed by copies of these rows."""
    longer = pool_of(np.concatenate([pool.ca, pool.ca[originals]]))
    names = np.array([""] * len(pool) + list(pool.models[originals]), object)
    return longer.with_columns(Column("duplicate_of", names, Role.DETAIL))
