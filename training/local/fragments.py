"""Filling the gaps of a model with pieces of real backbones, as loop modelling does."""

from collections.abc import Sequence

import numpy as np
from Bio.SeqUtils.ProtParamData import kd
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from decoygui.amino_acids import CA, C, N
from decoygui.arrays import Floats, Ints
from decoygui.scoring.local.surroundings import LETTERS
from training.local.library import SHAPES, Protein, bonded

_LONGEST = 32  # residues in a bridged gap
_STEP = 9  # residues by which a tail grows
_SIFTED, _PLACED = 60, 16  # fragments
_OILY = np.array([max(kd.get(letter, 0) + 1.5, 0) / 5 + 0.2 for letter in LETTERS])


class Fragments:
    """A fragment is named by the residue before it. The residues on its two sides are anchors."""

    def __init__(self, proteins: Sequence[Protein]) -> None:
        self._atoms = np.concatenate([each.atoms for each in proteins])
        self._frames = _frames(self._atoms)
        self._shapes = np.concatenate([each.shapes for each in proteins])
        counts = np.ones((len(LETTERS), SHAPES))
        np.add.at(counts, (np.concatenate([each.letters for each in proteins]), self._shapes), 1)
        self._odds = np.log(counts * counts.sum() / np.outer(counts.sum(1), counts.sum(0)))
        chain = np.cumsum(np.append(0, ~bonded(self._atoms)))
        self._starts, self._trees = {}, {}
        for length in range(1, _LONGEST + 1):
            starts = np.flatnonzero(chain[length + 1 :] == chain[: -length - 1])
            self._starts[length] = starts = starts[:: 1 + length // 10]
            poses = _pose(self._atoms, self._frames, starts, length)
            self._trees[length] = cKDTree(poses, balanced_tree=False)

    def fill(self, model: Floats, target: Protein, random: np.random.Generator) -> None:
        """`model` is (residues, 4, 3), with NaN in its gaps and at least one residue."""
        # How well this modeller foresees the local shapes, and how hard it packs the chain.
        wishes = self._odds[target.letters] + random.uniform(0, 3) * np.eye(SHAPES)[target.shapes]
        packing, oily = random.choice([0.0, 0.15, 0.4]), _OILY[target.letters]
        while len(present := np.flatnonzero(~np.isnan(model[:, CA, 0]))) < len(model):
            gap, anchors = _next_gap(present, len(model))
            ends = model[anchors], _frames(model[anchors])
            starts, misfit = self._fitting(*ends, len(gap), random)
            if not len(starts):
                model[_given_up(present, anchors)] = np.nan
                continue
            fit = wishes[gap, self._shapes[starts[:, None] + 1 + np.arange(len(gap))]].sum(axis=1)
            starts = starts[np.argsort(6 * misfit - fit)[:_PLACED]]
            placed = self._placed(starts, len(gap), anchors - gap[0] + 1, *ends)
            apart = cdist(placed[:, :, CA].reshape(-1, 3), model[present, CA])
            apart = apart.reshape(len(starts), len(gap), -1)
            clashes = np.maximum(4.8 - apart[:, :, ~np.isin(present, anchors)], 0).sum(axis=(1, 2))
            contacts = (apart < 9) @ oily[present] @ oily[gap]
            merit = packing * contacts - 3 * clashes - 0.15 * np.arange(len(starts))
            model[gap] = placed[np.argmax(merit)]

    def _fitting(
        self, anchors: Floats, frames: Floats, length: int, random: np.random.Generator
    ) -> tuple[Ints, Floats]:
        """Fragments that join the anchors, and how badly. Any will do for a tail."""
        if length > _LONGEST:
            return np.zeros(0, int), np.zeros(0)
        if len(anchors) == 1:
            return random.choice(self._starts[length], 5 * _SIFTED), np.zeros(5 * _SIFTED)
        wanted = _pose(anchors, frames, np.array([0]), length, 1)[0]
        misfit, found = self._trees[length].query(wanted, _SIFTED, 0.5, distance_upper_bound=0.9)
        return self._starts[length][found[misfit < 1]], misfit[misfit < 1]

    def _placed(
        self, starts: Ints, length: int, offsets: Ints, anchors: Floats, frames: Floats
    ) -> Floats:
        """Each fragment laid on the first anchor, and stretched evenly to reach the last."""
        atoms = self._atoms[starts[:, None] + np.arange(length + 2)]
        turns = self._frames[starts + offsets[0]] @ frames[0].T
        atoms = (atoms - atoms[:, offsets[0], None, None, CA]).reshape(len(starts), -1, 3) @ turns
        atoms = atoms.reshape(len(starts), -1, 4, 3) + anchors[0, CA]
        short = anchors[-1, CA] - atoms[:, offsets[-1], None, None, CA]
        return (atoms + np.linspace(0, 1, length + 2)[:, None, None] * short)[:, 1:-1]


def _next_gap(present: Ints, count: int) -> tuple[Ints, Ints]:
    """The residues to fill next, and their anchors. Loops come before tails."""
    if len(inner := np.flatnonzero(np.diff(present) > 1)):
        anchors = present[inner[0] : inner[0] + 2]
        return np.arange(anchors[0] + 1, anchors[1]), anchors
    if present[0]:
        return np.arange(max(present[0] - _STEP, 0), present[0]), present[:1]
    return np.arange(present[-1] + 1, min(present[-1] + 1 + _STEP, count)), present[-1:]


def _given_up(present: Ints, anchors: Ints) -> Ints:
    """Where no fragment fits: the gap's anchors or, beyond all hope, its shorter side."""
    if anchors[1] - anchors[0] <= _LONGEST and len(present) > 2:
        return anchors
    return min(present[present <= anchors[0]], present[present >= anchors[1]], key=len)


def _pose(atoms: Floats, frames: Floats, starts: Ints, length: int, step: int = 0) -> Floats:
    """Where the far anchor lies and how it is turned, seen from the near one.

    A unit is about the most that a fragment of this length can be stretched or bent unnoticed.
    """
    ends = starts + (step or length + 1)
    reach = (atoms[ends, CA] - atoms[starts, CA]) / (0.3 + 0.17 * length)
    vectors = np.concatenate([reach[:, :, None], 1.2 * frames[ends, :, :2]], axis=2)
    return (frames[starts].swapaxes(1, 2) @ vectors).reshape(-1, 9)


def _frames(atoms: Floats) -> Floats:
    """(residues, 3, 3) each residue's axes, as columns."""
    along = atoms[:, C] - atoms[:, N]
    normal = np.cross(along, atoms[:, CA] - atoms[:, N])
    axes = np.stack([along, normal, np.cross(along, normal)], axis=-1)
    return axes / np.linalg.norm(axes, axis=1, keepdims=True)
