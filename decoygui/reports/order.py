"""What a ranked pool says of its models' order, and of the method behind it."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePath

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.scoring.methods import METHODS

NO_CONSENSUS = "Consensus says nothing about one or two different models. Rank them by Auto."


class NotRanked(Problem):
    pass


def has_consensus(pool: Pool) -> bool:
    """One model agrees with itself, and two are each as like the other."""
    return len(pool.distinct) > 2


def is_ranked_by_itself(pool: Pool) -> bool:
    return method_of(pool) == "consensus" and not has_consensus(pool)


def best_first(pool: Pool) -> Ints:
    if not {"rank", "score"} <= pool.columns.keys():
        raise NotRanked(f"{pool.name} is not ranked yet. Rank it first.")
    return np.argsort(pool["rank"], kind="stable")


def in_order(pools: Sequence[Pool]) -> list[Pool]:
    """Neighbours of one size go by their best score: in a design run, every model is first."""

    def shortfall(pool: Pool) -> float:
        scores = pool["score"] if "score" in pool.columns else np.empty(0)
        return -float(np.fmax.reduce(scores, initial=-np.inf))

    return [pool for _, alike in groupby(pools, len) for pool in sorted(alike, key=shortfall)]


def eligible_scores(pool: Pool) -> Floats:
    """The scores, with none for a model that the user has rejected or for its copies."""
    rejected = pool.first_copy[pool["flag"] == "rejected"] if "flag" in pool.columns else []
    return np.where(np.isin(pool.first_copy, rejected), np.nan, pool["score"])


def top_rows(pool: Pool, count: int) -> Ints:
    """The best eligible models. A copy of a better one is passed over."""
    rows = best_first(pool)
    rows = rows[~np.isnan(eligible_scores(pool)[rows])]
    firsts = np.unique(pool.first_copy[rows], return_index=True)[1]
    return np.asarray(rows[np.sort(firsts)[:count]])


def method_of(pool: Pool) -> str:
    """The method's name as `rank` took it. A saved scorer goes by its file's name alone."""
    name: str = pool.makers.get("ranking", "an unnamed method")
    if name.startswith("column:"):
        return name
    return name.lower() if name.lower() in METHODS else PurePath(name).name
