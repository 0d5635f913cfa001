"""Small made-up pools for tests."""

import numpy as np
from scipy.spatial.transform import Rotation

from decoygui.pool import Pool
from decoygui.residues import Residues

LETTERS = "ACDEFGHIKLMNPQRSTVWY"


def random_sequence(length, seed=0):
    return "".join(np.random.default_rng(seed).choice(list(LETTERS), length))


def random_chain(length, seed=0):
    """C-alphas 3.8 A apart."""
    steps = np.random.default_rng(seed).normal(size=(length, 3))
    return np.cumsum(3.8 * steps / np.linalg.norm(steps, axis=1, keepdims=True), axis=0)


def pool_of(ca, mask=None, name="target"):
    ca = np.asarray(ca, np.float32)
    mask = np.ones(ca.shape[:2], bool) if mask is None else mask
    models = np.array([f"model_{row}.pdb" for row in range(len(ca))], object)
    residues = Residues.single_chain(random_sequence(ca.shape[1]))
    return Pool(name, residues, models, ca * mask[..., None], mask)


def noisy_pool(count=40, length=30, seed=0):
    """Copies of `random_chain(length, seed)` in random poses, with more noise in each row."""
    random = np.random.default_rng(seed)
    noise = random.normal(size=(count, length, 3)) * np.linspace(0.1, 4, count)[:, None, None]
    turns = Rotation.random(count, rng=random).as_matrix()
    moves = random.normal(size=(count, 1, 3)) * 20
    return pool_of((random_chain(length, seed) + noise) @ turns + moves)
