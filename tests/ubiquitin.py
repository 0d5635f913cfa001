"""A real fold for the tests that draw: ubiquitin, read by another program than ours."""

from dataclasses import replace
from functools import cache
from importlib.resources import files

import gemmi
import numpy as np
from scipy.spatial.transform import Rotation

from decoygui.columns import Column, Role
from tests.pools import pool_of

PATH = str(files("decoygui") / "resources" / "1ubi.pdb")


@cache
def ubiquitin():
    """(76, 3) C-alphas."""
    chain = gemmi.read_structure(PATH)[0][0].get_polymer()
    return np.array([residue["CA"][0].pos.tolist() for residue in chain], np.float32)


def ubiquitin_pool(count=12):
    """Ranked in order. Each is in its own pose, and its last six residues stray further."""
    random = np.random.default_rng(0)
    ca = np.repeat(ubiquitin()[None], count, axis=0)
    ca[:, 70:] += np.linspace(0, 1, count)[:, None, None] * np.arange(6)[:, None] * [0, 0, 1.5]
    turns = Rotation.random(count, rng=random).as_matrix()
    pool = pool_of(ca @ turns + random.normal(size=(count, 1, 3)) * 30)
    return pool.with_columns(Column("rank", np.arange(1, count + 1), Role.SCORE))


def in_two_chains(pool, first_length):
    chains = np.where(np.arange(len(pool.residues)) < first_length, "A", "B").astype(object)
    return replace(pool, residues=replace(pool.residues, chains=chains))
