"""Adding imported columns to pools without changing a value that is already there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from decoygui.arrays import Bools
from decoygui.columns import Column, Role
from decoygui.io.scores.vocabulary import free_name
from decoygui.jobs.job import Job, Notice
from decoygui.pool import Pool


class RenamedColumns(Notice):
    pass


def merge_columns(
    pools: Sequence[Pool], imported: list[list[Column]], source: str, job: Job
) -> list[Pool]:
    """`imported` has each pool's new columns. A column gets the same name in every pool."""
    shared: dict[tuple[str, int, int], dict[int, Column]] = defaultdict(dict)
    for place, columns in enumerate(imported):
        for column in columns:
            name, axes, repeat = column.name, column.values.ndim, 0
            while place in shared[name, axes, repeat]:  # a table can have a heading twice
                repeat += 1
            shared[name, axes, repeat][place] = column

    merged, renamed = list(pools), {}
    for (name, axes, _), columns_of in shared.items():
        there = [pool.columns if axes == 1 else pool.residue_columns for pool in merged]
        new_name = _name_for(name, columns_of, there)
        if new_name != name:
            renamed[name] = new_name
        for place, column in columns_of.items():
            old = there[place].get(new_name)
            column = replace(column, name=new_name) if old is None else _completed(old, column)
            merged[place] = merged[place].with_columns(column)
    if renamed:
        changes = ", ".join(f"{old} is now {new}" for old, new in renamed.items())
        job.publish(RenamedColumns(f"Some names in {source} are taken, so {changes}."))
    return merged


def _name_for(name: str, new: dict[int, Column], there: list[Mapping[str, Column]]) -> str:
    """The first name that is free, or that already has these values."""
    clashing: set[str] = set()
    candidate = name if any(name in there[place] for place in new) else free_name(name, ())
    while not all(_agree(there[place].get(candidate), each) for place, each in new.items()):
        clashing.add(candidate)
        candidate = free_name(name, clashing)
    return candidate


def _agree(old: Column | None, new: Column) -> bool:
    """Labels may fill each other's gaps. Scores may not: their programs could differ."""
    if old is None:
        return True
    if (old.values.dtype == object) != (new.values.dtype == object):
        return False
    compared = _filled(new) & _filled(old) if old.role == new.role == Role.LABEL else _filled(new)
    ours, theirs = old.values[compared], new.values[compared]
    if ours.dtype == object:
        return bool((ours == theirs).all())
    return bool(np.allclose(ours, theirs, rtol=1e-5, atol=1e-6))


def _completed(old: Column, new: Column) -> Column:
    gaps = _filled(new) & ~_filled(old)
    return replace(old, values=np.where(gaps, new.values, old.values)) if gaps.any() else old


def _filled(column: Column) -> Bools:
    values = column.values
    return np.asarray(values != "" if values.dtype == object else ~np.isnan(values))
