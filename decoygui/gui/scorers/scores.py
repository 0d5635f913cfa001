"""Which of the targets' columns can stand as scores."""

from collections.abc import Iterable

from decoygui.columns import Column, Role
from decoygui.pool import Pool

_OF_THE_RANKING = {"rank", "score", "near_native"}  # these change with Rank by
# These put the models in the order of predicted_gdt_ts.
REPEATS = ("predicted_low", "predicted_high", "near_native_probability")


def score_columns(pools: Iterable[Pool]) -> dict[str, Column]:
    """Those that any pool has. One that is a label in any pool is a label."""
    columns = [column for pool in pools for column in pool.columns.values()]
    barred = {c.name for c in columns if c.role in (Role.LABEL, Role.DETAIL) or not c.is_numeric}
    return {c.name: c for c in columns if c.name not in barred.union(_OF_THE_RANKING, REPEATS)}
