"""Pools as one table."""

import os
from collections.abc import Sequence

import pandas as pd

from decoygui.pool import Pool
from decoygui.reports.tables import write_table

_LEADING = ("pool", "rank", "model", "score", "near_native")


def table_of(pools: Pool | Sequence[Pool]) -> pd.DataFrame:
    """One row a decoy, pool by pool, with a ranked pool's best first."""
    table = pd.concat(map(_rows, [pools] if isinstance(pools, Pool) else pools), ignore_index=True)
    leading = [name for name in _LEADING if name in table]
    return table[leading + [name for name in table.columns if name not in leading]]


def _rows(pool: Pool) -> pd.DataFrame:
    table = pool.table()
    if "rank" in table:
        table = table.sort_values("rank", kind="stable")
    if "near_native" in table:
        table["near_native"] = table["near_native"].astype("boolean")
    if pool.generated:
        table["generated"] = pd.Series(True, table.index, "boolean")
    # Whole numbers stay whole where another pool lacks the column.
    return table.astype(dict.fromkeys(table.select_dtypes("integer"), "Int64"))


def export(pools: Pool | Sequence[Pool], path: str | os.PathLike[str]) -> None:
    """Write the table as .csv, .json or .xlsx."""
    write_table(table_of(pools), path)
