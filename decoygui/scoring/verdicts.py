"""Plain statements about how far a ranking by `auto` can be trusted."""

import numpy as np
from Bio.SeqUtils.ProtParamData import kd
from numpy.lib.stride_tricks import sliding_window_view

from decoygui.jobs.job import Notice
from decoygui.pool import Pool
from decoygui.scoring.explanation import is_ranked_by_auto

# Models this close in predicted GDT_TS are put in order little better than by chance.
TOO_CLOSE = 0.02
TRAINED_LENGTHS = range(40, 701)

# A mean hydropathy over 1.6 in 19 residues marks a membrane helix (Kyte and Doolittle, 1982).
_HELIX_LENGTH = 19


class NothingNearNative(Notice):
    pass


class TopFewAlike(Notice):
    pass


class UnlikeTraining(Notice):
    pass


def verdicts(pool: Pool) -> list[Notice]:
    """Empty unless the pool is ranked by `auto`."""
    if not is_ranked_by_auto(pool) or np.isnan(pool["score"]).all():
        return []
    found: list[Notice] = []
    best, scores = np.nanargmax(pool["score"]), pool["score"][pool.distinct]
    if not (pool["near_native"] == 1).any():
        found.append(
            NothingNearNative(
                f"No model looks near-native. The best is predicted at a GDT_TS of "
                f"{pool['score'][best]:.2f}, with a {pool['near_native_probability'][best]:.0%} "
                "chance of being near-native."
            )
        )
    if (alike := int(np.sum(scores > pool["score"][best] - TOO_CLOSE))) > 1:
        found.append(
            TopFewAlike(
                f"The top {alike:,} models cannot be told apart: their predicted GDT_TS is within "
                f"{TOO_CLOSE} of the best."
            )
        )
    return found + [UnlikeTraining(text) for text in _differences(pool)]


def _differences(pool: Pool) -> list[str]:
    texts = []
    if len(pool.residues.chain_spans()) > 1:
        texts.append(
            "This is a complex, and the scorer learned from single chains. It does not judge "
            "whether the interfaces are right."
        )
    if membrane_helices(pool.residues.sequence) >= 2:
        texts.append(
            "This looks like a membrane protein, and the scorer learned from very few. Trust its "
            "order and its predictions less."
        )
    if len(pool.residues) not in TRAINED_LENGTHS:
        texts.append(
            f"The scorer learned mostly from proteins of {TRAINED_LENGTHS.start} to "
            f"{TRAINED_LENGTHS.stop - 1} residues, and this has {len(pool.residues):,}."
        )
    if pool.selection:
        texts.append(
            "Residues outside the selection are not seen, so those beside them look worse."
        )
    return texts


def membrane_helices(sequence: str) -> int:
    if len(sequence) < _HELIX_LENGTH:
        return 0
    values = np.array([kd.get(letter, 0) for letter in sequence])
    count, free_from = 0, 0
    for start in np.flatnonzero(sliding_window_view(values, _HELIX_LENGTH).mean(axis=1) > 1.6):
        if start >= free_from:
            count, free_from = count + 1, int(start) + _HELIX_LENGTH + 5
    return count
