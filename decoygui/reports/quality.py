"""What a pool says of each residue's quality without the native."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats
from decoygui.pool import Pool
from decoygui.reports.order import has_consensus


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
