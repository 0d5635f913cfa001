"""Pools whose decoys lie on a curved surface, which a plane fits badly."""

import numpy as np
from scipy.spatial.transform import Rotation

from decoygui.columns import Column, Role
from tests.pools import pool_of, random_chain

LENGTH = 30


def hinged_pool(count=120, seed=0):
    """One chain whose two ends swing about a hinge each, in random poses."""
    random = np.random.default_rng(seed)
    ca = np.tile(random_chain(LENGTH), (count, 1, 1))
    for end, hinge, axis in ((np.s_[:7], 7, "x"), (np.s_[23:], 22, "y")):
        turns = Rotation.from_euler(axis, random.uniform(-2.5, 2.5, (count, 1))).as_matrix()
        ca[:, end] = (ca[:, end] - ca[:, [hinge]]) @ turns + ca[:, [hinge]]
    ca += random.normal(size=ca.shape) * 0.1
    return pool_of(ca @ Rotation.random(count, rng=random).as_matrix())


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
