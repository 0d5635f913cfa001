"""Pools as one table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from decoygui.io.output import CannotWrite
from decoygui.pool import Pool
from decoygui.reports.order import in_order

_LEADING = ("pool", "rank", "model", "score", "near_native")


def table_of(pools: Pool | Sequence[Pool]) -> pd.DataFrame:
    """One row a decoy, pool by pool, with a ranked pool's best first."""
    listed = [pools] if isinstance(pools, Pool) else in_order(pools)
    table = pd.concat(map(_best_first, listed), ignore_index=True)
    leading = [name for name in _LEADING if name in table]
    return table[leading + [name for name in table.columns if name not in leading]]


def _best_first(pool: Pool) -> pd.DataFrame:
    table = rows_of(pool)
    return table.sort_values("rank", kind="stable") if "rank" in table else table


def rows_of(pool: Pool) -> pd.DataFrame:
    """In the pool's order, with the types that an export has."""
    table = pool.table()
    if "near_native" in table:
        table["near_native"] = table["near_native"].astype("boolean")
    if pool.generated:
        table["generated"] = pd.Series(True, table.index, "boolean")
    # Whole numbers stay whole where another pool lacks the column.
    return table.astype(dict.fromkeys(table.select_dtypes("integer"), "Int64"))


def residue_table(pools: Pool | Sequence[Pool]) -> pd.DataFrame:
    """One row for each residue that each decoy has, with the per-residue columns."""
    listed = [pools] if isinstance(pools, Pool) else pools
    if not any(pool.residue_columns for pool in listed):
        raise CannotWrite(
            "No model has values for each residue. Rank by auto, local or consensus, or give a "
            "native."
        )
    return pd.concat(map(_residue_rows, listed), ignore_index=True)


def _residue_rows(pool: Pool) -> pd.DataFrame:
    (rows, positions), residues = np.nonzero(pool.mask), pool.residues
    return pd.DataFrame(
        {
            "pool": pool.name,
            "model": pool.models[rows],
            "chain": residues.chains[positions],
            "number": residues.numbers[positions],
            **({"insertion": residues.insertions[positions]} if any(residues.insertions) else {}),
            "amino_acid": np.array(list(residues.sequence), object)[positions],
            **{name: column.values[pool.mask] for name, column in pool.residue_columns.items()},
            **({"generated": True} if pool.generated else {}),
        }
    )
