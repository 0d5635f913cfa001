"""Opening inputs as pools, with their score tables, native and residue selection."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from decoygui.io.loading import Loaded, read_pools
from decoygui.jobs.job import Job, Notice
from decoygui.pool import Pool
from decoygui.problems import Problem

AnyPath = str | os.PathLike[str]
Paths = AnyPath | Sequence[AnyPath]


class NoModels(Problem):
    pass


class SeveralPools(Problem):
    pass


class PoolWithoutNative(Notice):
    pass


def load_all(
    paths: Paths,
    native: AnyPath | None = None,
    scores: Paths = (),
    residues: str | None = None,
    job: Job | None = None,
) -> Loaded:
    """One pool for each target among the inputs, and the files that were skipped.

    `native` adds label columns to the pools that it matches, `scores` are tables to join by model
    name, and `residues` is a selection such as ``10-80`` or ``plddt>70``.
    """
    job = job or Job()
    loaded = read_pools(listed(paths), job)
    pools = loaded.pools
    if not pools:
        return loaded
    for table in listed(scores):
        from decoygui.io.scores.tables import join_table

        pools = join_table(pools, table, job)
    if native is not None:
        pools = _with_native(pools, native, job)
    if residues is not None:
        from decoygui.workflows.select import select_residues

        pools = [select_residues(pool, residues, job) for pool in pools]
    if native is not None:
        from decoygui.workflows.compare import compare

        pools = [compare(pool, job=job) if pool.native else pool for pool in pools]
    return replace(loaded, pools=pools)


def load(
    paths: Paths,
    native: AnyPath | None = None,
    scores: Paths = (),
    residues: str | None = None,
    job: Job | None = None,
) -> Pool:
    """The pool of inputs that hold one target. `load_all` also lists what was skipped."""
    return only_pool(load_all(paths, native, scores, residues, job))


def some_pools(loaded: Loaded) -> list[Pool]:
    if not loaded.pools:
        reasons = "".join(f"\n{each.source}: {each.reason}" for each in loaded.skipped[:5])
        raise NoModels(f"The input holds no protein model that can be read.{reasons}")
    return loaded.pools


def only_pool(loaded: Loaded) -> Pool:
    pools = some_pools(loaded)
    if len(pools) > 1:
        names = ", ".join(f"{pool.name} ({len(pool):,})" for pool in pools[:5])
        raise SeveralPools(
            f"The input holds models of {len(pools):,} sequences, among them {names}. "
            "Give the models of one target, or from Python use load_all."
        )
    return pools[0]


def _with_native(pools: list[Pool], native: AnyPath, job: Job) -> list[Pool]:
    from decoygui.workflows.compare import NativeDoesNotMatch, set_native

    result, mismatches = [], []
    for pool in pools:
        try:
            result.append(set_native(pool, native, job))
        except NativeDoesNotMatch as mismatch:
            mismatches.append(mismatch)
            result.append(pool)
    if len(mismatches) == len(pools):
        raise mismatches[0]
    if mismatches:
        text = f"{native} does not match {len(mismatches):,} of the pools, so they get no labels."
        job.publish(PoolWithoutNative(text))
    return result


def listed(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
