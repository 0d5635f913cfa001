"""C-alpha lDDT (Mariani and others, 2013): the native's short distances that a model keeps."""

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.geometry.blocks import PRESENCE, homogeneous, in_blocks, point_in
from decoygui.geometry.lanes import WIDTH, larger, load, sqrt, store
from decoygui.kernels import vector_kernel

INCLUSION_RADIUS = 15.0  # angstroms


class Contacts:
    """The pairs of a native's residues that lie within the inclusion radius."""

    def __init__(self, native_ca: Floats, match: Ints) -> None:
        """`match` gives, for each of the models' residues, the native's row or -1."""
        x, y, z = native_ca.astype(float).T
        near = [
            np.flatnonzero((x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2 < INCLUSION_RADIUS**2)
            for a, b, c in zip(x, y, z, strict=True)
        ]
        sizes = np.array([len(each) for each in near])
        pairs = np.stack([np.repeat(np.arange(len(near)), sizes), np.concatenate(near)], axis=1)
        places = np.full(len(near), -1)
        places[match[match >= 0]] = np.flatnonzero(match >= 0)
        pairs = pairs[(pairs[:, 0] < pairs[:, 1]) & (places[pairs] >= 0).all(axis=1)]
        gaps = native_ca[pairs[:, 0]] - native_ca[pairs[:, 1]]

        self._pairs = np.ascontiguousarray(places[pairs])
        self._distances = np.linalg.norm(gaps, axis=1).astype(np.float32)
        self._counts = np.where(match >= 0, sizes[match] - 1, 0)
        self._total = int((sizes - 1).sum())

    def lddt(self, ca: Floats, mask: Bools) -> tuple[Floats, Floats]:
        """(models,) and (models, residues), from 0 to 1.

        A distance to a residue that the model lacks is lost. A residue that it lacks, or that has
        no contacts in the native, gets NaN.
        """
        blocks = in_blocks(homogeneous(ca, mask))
        votes = np.zeros((len(blocks), ca.shape[1], WIDTH), np.float32)
        _vote(blocks, self._pairs, self._distances, votes)
        kept = votes.transpose(0, 2, 1).reshape(-1, ca.shape[1])[: len(ca)] / 4
        local = np.where(mask & (self._counts > 0), kept / np.maximum(self._counts, 1), np.nan)
        return kept.sum(axis=1, dtype=float) / (self._total or np.nan), local.astype(np.float32)


@vector_kernel
def _vote(blocks: Floats, pairs: Ints, distances: Floats, all_votes: Floats) -> None:
    """Give both residues of a pair one vote for each tolerance that its distance meets."""
    for index in range(len(blocks)):
        block, votes = blocks[index], all_votes[index]
        for pair in range(len(pairs)):
            first, second = pairs[pair, 0], pairs[pair, 1]
            x, y, z = point_in(block, first)
            u, v, w = point_in(block, second)
            change = sqrt((x - u) * (x - u) + (y - v) * (y - v) + (z - w) * (z - w))
            change = larger(change - distances[pair], distances[pair] - change)
            met = (change < 0.5) + (change < 1.0) + (change < 2.0) + (change < 4.0)
            counted = met * load(block, first, PRESENCE) * load(block, second, PRESENCE)
            store(votes, first, 0, load(votes, first, 0) + counted)
            store(votes, second, 0, load(votes, second, 0) + counted)
