"""Rough guesses at how long scoring takes on one core, by which processes are started or not."""

from collections.abc import Sequence

from decoygui.pool import Pool
from decoygui.scoring.classifiers.energy import EnergyClassifier
from decoygui.scoring.imported import ByColumn
from decoygui.scoring.scorer import Scorer

_SECONDS_A_RESIDUE = 1e-5


def scoring_seconds(scorer: Scorer, pools: Sequence[Pool]) -> float:
    if isinstance(scorer, ByColumn | EnergyClassifier):  # they only look a column up
        return 0
    return _SECONDS_A_RESIDUE * sum(pool.mask.size for pool in pools)


def fitting_seconds(scorer: Scorer, pools: Sequence[Pool]) -> float:
    return 3 * scoring_seconds(scorer, pools)
