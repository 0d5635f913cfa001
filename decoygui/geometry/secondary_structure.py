"""Helices and strands from C-alphas alone, so that every kind of model gets a cartoon."""

from enum import IntEnum

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.residues import Residues

# Distances in angstroms, chosen for agreement with DSSP on experimental structures.
_HELIX_SPANS = {2: (5.5, 0.7), 3: (5.3, 0.9), 4: (6.5, 1.3)}  # to residue i + k: ideal, leeway
_EXTENDED = 5.8  # between the two neighbours of a residue in a strand, at least
_BRIDGE = 5.7  # between partners in a sheet, at most
_FLANK = 6.1  # between the partners' neighbours, at most
_SHORTEST_STRAND = 3

# A bond is 3.8 A. Rough and decoded models stretch it, so the numbering gets a say.
_LONGEST_BOND = 6.0
_LONGEST_BOND_ACROSS_A_JUMP = 4.3


class Secondary(IntEnum):
    LOOP = 0
    HELIX = 1
    STRAND = 2


def bonded(residues: Residues, ca: Floats, mask: Bools) -> Bools:
    """(residues - 1,): whether each residue is joined to the next, in one model."""
    longest = np.where(np.diff(residues.numbers) == 1, _LONGEST_BOND, _LONGEST_BOND_ACROSS_A_JUMP)
    same_chain = residues.chains[1:] == residues.chains[:-1]
    return np.asarray(mask[1:] & mask[:-1] & same_chain & (_spans(ca, 1) < longest))


def stretches(flags: Bools) -> Ints:
    """(stretches, 2): where each run of true values starts, and the position after its end."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def secondary_structure(residues: Residues, ca: Floats, mask: Bools) -> Ints:
    """(residues,) of `Secondary`, for one model's (residues, 3) C-alphas. Absent ones are loop.

    Only distances count, so a mirror image keeps its helices and is seen to be left-handed.
    """
    piece = np.concatenate([[0], np.cumsum(~bonded(residues, ca, mask))])
    kinds = np.full(len(ca), Secondary.LOOP, np.int8)
    kinds[_helical(ca, piece)] = Secondary.HELIX
    for start, end in stretches(_in_sheet(ca, piece) & (kinds == Secondary.LOOP)):
        if end - start >= _SHORTEST_STRAND:
            kinds[start:end] = Secondary.STRAND
    return kinds


def _spans(ca: Floats, step: int) -> Floats:
    return np.asarray(np.linalg.norm(ca[step:] - ca[:-step], axis=1))


def _helical(ca: Floats, piece: Ints) -> Bools:
    """The inner residues of every five that make a turn of an alpha helix."""
    turns = piece[4:] == piece[:-4]
    for step, (ideal, leeway) in _HELIX_SPANS.items():
        fits = np.abs(_spans(ca, step) - ideal) < leeway
        for offset in range(5 - step):
            turns &= fits[offset : offset + len(turns)]
    helical = np.zeros(len(ca), bool)
    helical[np.flatnonzero(turns)[:, None] + np.arange(1, 4)] = True
    return helical


def _in_sheet(ca: Floats, piece: Ints) -> Bools:
    """Extended residues that run beside others, in the same direction or the opposite one."""
    extended = np.flatnonzero((piece[2:] == piece[:-2]) & (_spans(ca, 2) > _EXTENDED)) + 1
    i, j = extended[_near_pairs(ca[extended], _BRIDGE)]

    def flanked(direction: int) -> Bools:
        gaps = [np.linalg.norm(ca[i + k] - ca[j + k * direction], axis=1) for k in (-1, 1)]
        return np.asarray(np.maximum(*gaps) < _FLANK)

    paired = np.zeros(len(ca), bool)
    bridges = (np.abs(i - j) > 2) & (flanked(1) | flanked(-1))
    paired[i[bridges]] = paired[j[bridges]] = True
    paired[1:-1] |= paired[2:] & paired[:-2] & (piece[2:] == piece[:-2])  # a bulge
    return paired


def _near_pairs(points: Floats, reach: float) -> Ints:
    """(2, pairs), each pair once. Sorting along one axis spares most of the distances."""
    order = np.argsort(points[:, 0])
    x, y, z = points[order].T.copy()
    counts = np.searchsorted(x, x + reach) - np.arange(len(x))
    i = np.repeat(np.arange(len(x)), counts)
    j = i + np.arange(len(i)) - np.repeat(np.cumsum(counts) - counts, counts)
    near = (x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2 + (z[i] - z[j]) ** 2 < reach**2
    return np.stack([order[i[near]], order[j[near]]])
