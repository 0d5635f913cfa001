"""What a pool says of each model without the native: its place, and each residue's quality."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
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


def _error_from_lddt(lddt: Floats) -> Floats:
    """The usual empirical rule, by which an lDDT of 0.7 is 1.5 angstroms."""
    return np.asarray(1.5 * np.exp(4 * (0.7 - lddt)))


def _error_from_cutoffs(share: Floats) -> Floats:
    """Each quarter is one more of GDT_TS's cutoffs met: 8, 4, 2 and then 1 angstrom."""
    return np.asarray(2 ** (3.5 - 4 * share))


# Per-residue columns, the most telling first: title, full marks, and the way to angstroms.
_SOURCES = {
    "local_lddt": ("predicted lDDT", 1, _error_from_lddt),
    "plddt": ("the predictor's pLDDT", 100, _error_from_lddt),
    "consensus": ("agreement with the pool", 1, _error_from_cutoffs),
}


@dataclass(frozen=True, eq=False)
class Quality:
    title: str
    values: Floats  # (residues,) from 0 to 1, NaN where the model has no residue
    _to_error: Callable[[Floats], Floats]

    @property
    def errors(self) -> Floats:
        """(residues,) a rough distance from the true place, in angstroms."""
        return self._to_error(self.values)


def quality_of(pool: Pool, row: int) -> Quality | None:
    for name, (title, full, to_error) in _SOURCES.items():
        if name in pool.residue_columns and (name != "consensus" or has_consensus(pool)):
            values = np.where(pool.mask[row], pool.residue_columns[name].values[row] / full, np.nan)
            if not np.isnan(values).all():
                return Quality(title, values.clip(0, 1), to_error)
    return None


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


def top_rows(pool: Pool, count: int) -> Ints:
    """The best models that have a score. A copy of a better one is passed over."""
    rows = best_first(pool)
    rows = rows[~np.isnan(pool["score"][rows])]
    firsts = np.unique(pool.first_copy[rows], return_index=True)[1]
    return np.asarray(rows[np.sort(firsts)[:count]])


def method_of(pool: Pool) -> str:
    """The method's name as `rank` took it. A saved scorer goes by its file's name alone."""
    name: str = pool.makers.get("ranking", "an unnamed method")
    if name.startswith("column:"):
        return name
    return name.lower() if name.lower() in METHODS else PurePath(name).name
