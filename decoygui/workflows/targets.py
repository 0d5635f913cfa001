"""Opening folders of decoys whose answers are known."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

import numpy as np

from decoygui.geometry.native_match import NativeDoesNotMatch
from decoygui.io.folders import is_hidden, unreadable
from decoygui.io.loading import Loaded, Skipped
from decoygui.io.project.opening import is_project
from decoygui.io.scores.side_files import is_side_file
from decoygui.io.scores.tables import join_table
from decoygui.jobs.job import Job, Notice
from decoygui.jobs.quiet import Quiet
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.workflows.compare import compare
from decoygui.workflows.load import Paths, listed, load_all, some_pools
from decoygui.workflows.natives import set_native

_NATIVE = re.compile(r"(.*(?<!near)(?<!non)[._-])?native\.(pdb|ent|cif|mmcif)(\.gz)?", re.I)
_TABLE = re.compile(r".*\.(csv|tsv|xlsx)", re.I)
_LABEL_TABLE = re.compile(r"(truth|labels)\.(csv|tsv|xlsx)", re.I)


class NoLabels(Problem):
    pass


class PoolsWithoutLabels(Notice):
    pass


class NativeGuessed(Notice):
    pass


def load_targets(paths: Paths, job: Job | None = None) -> Loaded:
    """The pools of folders that hold decoys and a native or a table of labels, at any depth.

    Every table in a target's folder is joined. A folder that gives no labels is listed as skipped.
    """
    job = job or Job()
    folders = [each for path in listed(paths) for each in _find(path, ()) or [path]]
    folders = list({folder.resolve(): folder.absolute() for folder in folders}.values())
    names = Counter(folder.resolve().name for folder in folders)
    pools: list[Pool] = []
    skipped: list[Skipped] = []
    job.stage("Loading targets", len(folders))
    for folder in folders:
        name = folder.resolve().name
        name = f"{folder.resolve().parent.name}/{name}" if names[name] > 1 else name
        try:
            found = _load(folder, skipped, Quiet(job))
            pools += [replace(p, name=f"{name}/{p.name}" if found[1:] else name) for p in found]
        except Problem as problem:
            skipped.append(Skipped(str(folder), str(problem)))
        except OSError as error:
            skipped.append(unreadable(str(folder), error))
        job.advance()
    if not pools:
        reasons = "".join(f"\n{each.source}: {each.reason}" for each in skipped[-5:])
        raise NoLabels(f"No target was found whose models have labels.{reasons}")
    return Loaded(pools, skipped)


def labelled(pools: Sequence[Pool], label: str, job: Job) -> list[Pool]:
    """The pools that have this label for some model, from a table or else from their native."""
    lacking = [pool for pool in pools if pool.native and not _has(pool, label)]
    compared = {}
    if lacking:
        job.stage("Comparing with the natives", len(lacking))
    for pool in lacking:
        compared[pool] = compare(pool, job=Quiet(job))
        job.advance()
    pools = [compared.get(pool, pool) for pool in pools]
    kept = [pool for pool in pools if _has(pool, label)]
    if not kept:
        raise NoLabels(f"No pool has {label}. Give each a native, or a table with that column.")
    if names := [pool.name for pool in pools if not _has(pool, label)]:
        text = f"Left out {len(names)} pools that have no {label}: {', '.join(names[:5])}."
        job.publish(PoolsWithoutLabels(text))
    return kept


def _has(pool: Pool, label: str) -> bool:
    column = pool.columns.get(label)
    return column is not None and column.is_numeric and not np.isnan(column.values).all()


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not is_hidden(entry.name))


def _find(folder: Path, above: tuple[Path, ...]) -> list[Path]:
    """The targets at or under a folder, or none if nothing there is named as a native or table."""
    try:
        entries = _entries(folder)
    except OSError:
        return []  # loading it gives the reason
    if any(_NATIVE.fullmatch(each.name) or _LABEL_TABLE.fullmatch(each.name) for each in entries):
        return [folder]
    above = (*above, folder.resolve())  # a link may loop back
    inner = [each for each in entries if each.is_dir() and each.resolve() not in above]
    below = {each: _find(each, above) for each in inner}
    if any(below.values()):
        return [target for each, targets in below.items() for target in targets or [each]]
    return [folder] if any(map(_is_table, entries)) else []


def _is_table(path: Path) -> bool:
    return bool(_TABLE.fullmatch(path.name)) and not is_side_file(path.name)


def _load(folder: Path, skipped: list[Skipped], job: Job) -> list[Pool]:
    """The native is read apart from the decoys, so that it has no say in the pool's residues."""
    entries = list(filterfalse(is_project, _entries(folder))) if folder.is_dir() else [folder]
    natives = [entry for entry in entries if _NATIVE.fullmatch(entry.name)]
    tables = sorted(filter(_is_table, entries), key=lambda t: not _LABEL_TABLE.fullmatch(t.name))
    loaded = load_all(sorted(set(entries) - {*natives, *tables}), job=job)
    skipped += loaded.skipped
    pools = some_pools(loaded)
    for table in tables:
        try:
            pools = join_table(pools, table, job)
        except Problem as problem:
            skipped.append(Skipped(str(table), str(problem)))
    kept = []
    for pool in pools:
        guess = loaded.natives.get(pool.name)
        if natives:
            try:
                pool = set_native(pool, natives[0], job)
            except NativeDoesNotMatch as mismatch:
                skipped.append(Skipped(str(natives[0]), str(mismatch)))
        elif guess and not _has(pool, "gdt_ts"):
            job.publish(NativeGuessed(f"Taking {guess} as the native of {folder.name}."))
            pool = set_native(pool, guess, job)
        if pool.native or _has(pool, "gdt_ts") or _has(pool, "rmsd"):
            kept.append(pool)
        else:
            reason = (
                f"The {len(pool):,} models of {pool.name} have no labels. Add native.pdb, or a "
                "table with the columns model and gdt_ts."
            )
            skipped.append(Skipped(str(folder), reason))
    return kept
