"""Threading: finding the natives that a modeller might take as templates, and aligning to them.

The alignment sees the target's true shapes and burial, which stand in for a sequence profile. So
even a template of the wrong fold gets its helices, strands and core in likely places.
"""

from collections.abc import Sequence

import numpy as np
from Bio import Align

from decoygui.arrays import Ints
from decoygui.scoring.local.surroundings import LETTERS
from training.local.library import BURIALS, SHAPES, Protein

_ALIGNED = 200  # natives of like length and make-up are aligned to each target
_KEPT = 10

# A residue's state is its letter, shape and burial together.
_LETTER, _SHAPE, _BURIAL = np.indices((len(LETTERS), SHAPES, BURIALS)).reshape(3, -1)
_BLOSUM = Align.substitution_matrices.load("BLOSUM62").select(LETTERS)
_SAME_SHAPE = np.array(
    [
        [1.0, -2.0, -1.5, -1.0, -1.5],
        [-2.0, 1.5, 0.7, -1.5, 0.0],
        [-1.5, 0.7, 1.5, -1.0, 0.0],
        [-1.0, -1.5, -1.0, 3.5, 1.0],
        [-1.5, 0.0, 0.0, 1.0, 3.5],
    ]
)
_LIKE_SEQUENCE = np.asarray(_BLOSUM)[np.ix_(_LETTER, _LETTER)] + 0.5
_LIKE_STRUCTURE = (
    _SAME_SHAPE[np.ix_(_SHAPE, _SHAPE)] + 0.8 - 1.2 * np.abs(_BURIAL[:, None] - _BURIAL)
)


def best_templates(proteins: Sequence[Protein], target: Protein) -> list[Protein]:
    """The likeliest first."""
    unlike = np.square([each.make_up for each in proteins] - target.make_up).sum(axis=1)
    others = [proteins[at] for at in np.argsort(unlike)[:_ALIGNED]]
    aligner, states = _aligner(0.5, 1.0, 5.0), _states(target)
    return sorted(others, key=lambda each: -aligner.score(states, _states(each)))[:_KEPT]


def alignment(target: Protein, template: Protein, random: np.random.Generator) -> Ints:
    """Each residue's place in the template, or -1, by one of many possible aligners."""
    aligner = _aligner(random.uniform(0.2, 1), random.uniform(0.2, 1), random.uniform(3, 8))
    ours, theirs = aligner.align(_states(target), _states(template))[0].indices
    return np.asarray(theirs[ours >= 0])


def _states(protein: Protein) -> Ints:
    return ((protein.letters * SHAPES + protein.shapes) * BURIALS + protein.burials).astype(
        np.int32
    )


def _aligner(sequence: float, structure: float, gap: float) -> Align.PairwiseAligner:
    scores = sequence * _LIKE_SEQUENCE + structure * _LIKE_STRUCTURE
    return Align.PairwiseAligner(
        substitution_matrix=scores, open_gap_score=-gap, extend_gap_score=-0.5, end_gap_score=-0.15
    )
