"""Giving a pool its native, which then leaves the decoys."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from decoygui.amino_acids import CA
from decoygui.arrays import Bools
from decoygui.geometry.native_match import NativeDoesNotMatch, copies_of, match_native
from decoygui.io.structures import Structure, structure_in, structure_of
from decoygui.jobs.job import Job, Notice
from decoygui.jobs.passing import passing_over
from decoygui.native import Native
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.workflows.select import with_residues

LABELS = {
    "rmsd": "Least C-alpha RMSD",
    "gdt_ts": "GDT_TS",
    "gdt_ha": "GDT_HA",
    "tm_score": "TM-score",
    "lddt": "C-alpha lDDT",
}


class NoNative(Problem):
    pass


class NativeLeftTheDecoys(Notice):
    pass


class ChainsNotMeasured(Notice):
    pass


class PoolWithoutNative(Notice):
    pass


def set_native(
    pool: Pool, native: str | os.PathLike[str] | Structure, job: Job | None = None
) -> Pool:
    """Take a file, or the model of that name, as the native. It stops being a decoy.

    The labels from an earlier native go; `compare` computes the new ones.
    """
    job = job or Job()
    job.stage("Matching the native")
    structure = native if isinstance(native, Structure) else find_native([pool], native)
    pool = _with_native(pool, structure, job)
    _tell_of_missing_chains([pool], job)
    return pool


def _with_native(pool: Pool, structure: Structure, job: Job) -> Pool:
    found = match_native(pool, structure.name, structure.residues, structure.atoms)
    if pool.native is not None:
        pool = replace(
            pool,
            columns={k: c for k, c in pool.columns.items() if k not in LABELS},
            residue_columns={k: c for k, c in pool.residue_columns.items() if k not in LABELS},
        )

    is_native = _is_native(pool, structure, found)
    if is_native.any() and not is_native.all():
        job.publish(_leaving(pool, is_native))
        pool = pool.take(np.flatnonzero(~is_native))
        # Residues that only the native brought would lower every score that goes by the length.
        if 0 < len(kept := np.flatnonzero(pool.mask.any(axis=0))) < len(pool.residues):
            pool, found = with_residues(pool, kept), replace(found, match=found.match[kept])
    return replace(pool, native=found, side_inputs=(*pool.side_inputs, *structure.files))


def find_native(pools: Sequence[Pool], native: str | os.PathLike[str]) -> Structure:
    """The first model of that name, or else the file."""
    for pool in pools:
        if isinstance(native, str) and native in pool.models:
            return structure_of(pool, native)
    if not os.path.lexists(native):
        raise NoNative(f"There is no file or model {os.fspath(native)!r} to take as the native.")
    return structure_in(native)


def set_natives(pools: Sequence[Pool], native: str | os.PathLike[str], job: Job) -> list[Pool]:
    """`set_native` for the pools that the native matches. One that holds only the native goes."""
    shared = find_native(pools, native)

    def match(pool: Pool, job: Job) -> tuple[Pool, Structure]:
        has_own = len(pools) > 1 and isinstance(native, str) and native in pool.models
        own = find_native([pool], native) if has_own else shared  # targets can share that name
        return _with_native(pool, own, job), own

    matched, mismatches = passing_over(NativeDoesNotMatch, match, pools, "Matching the native", job)
    if mismatches:
        text = f"{native} does not match {len(mismatches):,} of the pools, so they get no labels."
        job.publish(PoolWithoutNative(text))

    _tell_of_missing_chains([pool for pool, _ in matched.values()], job)

    lone = [old for old, (new, own) in matched.items() if _holds_only(new, own)]
    gone = lone if len(lone) < len(matched) else []
    for pool in gone:
        job.publish(_leaving(pool, np.ones(len(pool), bool)))
    return [matched[pool][0] if pool in matched else pool for pool in pools if pool not in gone]


def _tell_of_missing_chains(pools: Sequence[Pool], job: Job) -> None:
    """Once, as a design run has thousands of pools."""
    for pool in pools:
        native, spans = pool.native, pool.residues.chain_spans()
        if native and (count := sum(not native.mask[span].any() for span in spans)):
            text = (
                f"{native.name} lacks {count} of the {len(spans)} chains of {pool.name}, so the "
                "labels do not judge the whole complex. For that, give a native with every chain."
            )
            job.publish(ChainsNotMeasured(text))
            return


def _is_native(pool: Pool, structure: Structure, found: Native) -> Bools:
    """Its copies, and the other members of its ensemble, as NMR gives them."""
    is_copy = copies_of(pool, structure.atoms[:, CA], int(found.mask.sum()))
    if not (structure.is_experimental and is_copy.any()):
        return is_copy
    files = np.array([name.rpartition(":")[0] for name in pool.models], object)
    own_names = Path(structure.name).name, Path(structure.name.rpartition(":")[0]).name
    own = [file for file in files[is_copy] if file and Path(file).name in own_names]
    is_member: Bools = is_copy | np.isin(files, own)
    return is_copy if is_member.all() else is_member


def _holds_only(pool: Pool, native: Structure) -> bool:
    """A design on the native's own backbone has its C-alphas, and another sequence."""
    is_same = pool.residues.sequence == native.residues.sequence
    return is_same and bool(_is_native(pool, native, native_of(pool)).all())


def _leaving(pool: Pool, is_native: Bools) -> Notice:
    names, more = ", ".join(pool.models[is_native][:5]), is_native.sum() - 5
    rest = f" and {more:,} more" if more > 0 else ""
    return NativeLeftTheDecoys(f"Left out of the decoys, being the native: {names}{rest}")


def native_of(pool: Pool) -> Native:
    if pool.native is None:
        raise NoNative(f"{pool.name} has no native. Give the experimental structure's file.")
    if not pool.native.mask.any():
        raise NativeDoesNotMatch(
            f"{pool.native.name} has none of the selected residues of {pool.name}. Select others."
        )
    return pool.native
