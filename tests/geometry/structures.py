"""Structures with known relations to each other."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from decoygui.residues import Residues
from tests.pools import pool_of, random_chain, random_sequence


def posed(ca, seed=0):
    """Each of (models, residues, 3) in a random pose."""
    random = np.random.default_rng(seed)
    turns = Rotation.random(len(ca), rng=random).as_matrix()
    return (ca @ turns + 30 * random.normal(size=(len(ca), 1, 3))).astype(np.float32)


def helix(length):
    angles = np.radians(100) * np.arange(length)
    return np.stack([2.3 * np.cos(angles), 2.3 * np.sin(angles), 1.5 * np.arange(length)], axis=1)


def line(length):
    return np.outer(np.arange(length), [3.8, 0, 0])


AWKWARD = {
    "coil": random_chain(300),
    "long helix": helix(120),
    "collinear": line(20),
    "three residues": random_chain(3),
    "two residues": random_chain(2),
    "one residue": random_chain(1),
}


def residues_of(*sequences):
    chains = np.repeat(list("ABCDEFGHIJKL")[: len(sequences)], [len(each) for each in sequences])
    numbers = np.concatenate([np.arange(1, len(each) + 1) for each in sequences])
    return Residues(
        "".join(sequences), chains.astype(object), numbers, np.full(len(chains), "", object)
    )


def ring(copies, length=20):
    """(copies, length, 3) identical chains about an axis."""
    turns = Rotation.from_rotvec(np.outer(np.arange(copies), [0, 0, 2 * np.pi / copies]))
    return (random_chain(length) + np.array([6.0 * copies, 0, 0])) @ turns.as_matrix()


def oligomer_pool(chains):
    """From (models, copies, length, 3)."""
    models, copies, length, _ = chains.shape
    pool = pool_of(chains.reshape(models, -1, 3))
    return replace(pool, residues=residues_of(*[random_sequence(length)] * copies))


def basins(sizes, length=40, noise=0.5):
    """A pool about unrelated structures, and each row's basin."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    centres = np.stack([random_chain(length, seed) for seed in range(len(sizes))])
    jitter = np.random.default_rng(1).normal(0, noise, (len(labels), length, 3))
    return pool_of(posed(centres[labels] + jitter)), labels
