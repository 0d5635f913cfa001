"""Giving a pool its native, and measuring each decoy against it."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from decoygui.amino_acids import CA
from decoygui.arrays import Bools, Floats, Ints
from decoygui.columns import Better, Column, Role
from decoygui.geometry.chains import best_order, gathered
from decoygui.geometry.gdt import similarities
from decoygui.geometry.lddt import Contacts
from decoygui.geometry.match_text import match_text
from decoygui.geometry.matching import match_residues
from decoygui.geometry.superposition import rmsd
from decoygui.io.loading import read_structure
from decoygui.jobs.job import Job, Notice
from decoygui.jobs.threads import spread
from decoygui.native import Native
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.residues import Residues

LABELS = {
    "rmsd": "Least C-alpha RMSD",
    "gdt_ts": "GDT_TS",
    "gdt_ha": "GDT_HA",
    "tm_score": "TM-score",
    "lddt": "C-alpha lDDT",
}

_LEAST_IDENTITY = 0.5  # of the matched residues; unrelated sequences align at up to about a third
_LEAST_MATCHED = 0.3  # of the shorter sequence


class NoNative(Problem):
    pass


class NativeDoesNotMatch(Problem):
    pass


class NativeLeftTheDecoys(Notice):
    pass


def set_native(pool: Pool, native: str | os.PathLike[str], job: Job | None = None) -> Pool:
    """Take a file, or the model of that name, as the native. It stops being a decoy.

    The labels from an earlier native go; `compare` computes the new ones.
    """
    job = job or Job()
    job.stage("Matching the native")
    if isinstance(native, str) and native in pool.models:
        row = np.flatnonzero(pool.models == native)
        present = np.flatnonzero(pool.mask[row[0]])
        match = np.where(pool.mask[row[0]], np.cumsum(pool.mask[row[0]]) - 1, -1)
        atoms = pool.atoms(row)[0, present]
        found = Native(native, pool.residues.take(present), atoms, match)
    else:
        residues, atoms = read_structure(Path(native))
        found = _matched(pool, Path(native).name, residues, atoms)

    is_copy = _copies(pool, atoms[:, CA], int(found.mask.sum()))
    if is_copy.any() and not is_copy.all():
        names = ", ".join(pool.models[is_copy][:5])
        job.publish(NativeLeftTheDecoys(f"Left out of {pool.name}, being the native: {names}"))
        pool = pool.take(np.flatnonzero(~is_copy))
    if pool.native is not None:
        pool = replace(
            pool,
            columns={k: c for k, c in pool.columns.items() if k not in LABELS},
            residue_columns={k: c for k, c in pool.residue_columns.items() if k not in LABELS},
        )
    return replace(pool, native=found)


def compare(
    pool: Pool, native: str | os.PathLike[str] | None = None, job: Job | None = None
) -> Pool:
    """Add the labels `rmsd`, `gdt_ts`, `gdt_ha`, `tm_score` and `lddt`, the last also per residue.

    They replace imported columns of the same names. With no `native`, the pool's own is used.
    """
    job = job or Job()
    if native is not None:
        pool = set_native(pool, native, job)
    truth = _native_of(pool)
    target, present, length = truth.ca, truth.mask, len(truth.residues)
    contacts = Contacts(truth.atoms[:, CA], truth.match)
    whole = {name: np.empty(len(pool)) for name in LABELS}
    local = np.empty(pool.mask.shape, np.float32)

    def measure(part: slice) -> None:
        order = best_order(pool.ca[part], pool.mask[part], pool.residues, target, present)
        ca, mask = gathered(pool.ca[part], pool.mask[part], order)
        found = similarities(ca, mask, target[None], present[None], length)
        whole["rmsd"][part] = rmsd(ca, mask, target, present)
        whole["gdt_ts"][part] = found.gdt_ts[:, 0]
        whole["gdt_ha"][part] = found.gdt_ha[:, 0]
        whole["tm_score"][part] = found.tm_score[:, 0]
        whole["lddt"][part], ordered = contacts.lddt(ca, mask)
        np.put_along_axis(local[part], order, ordered, axis=1)

    job.stage("Comparing with the native", len(pool))
    spread(measure, len(pool), 1 + 20_000 // len(pool.residues), job)

    def label(name: str, values: Floats) -> Column:
        better, unit = (Better.LOWER, "Å") if name == "rmsd" else (Better.HIGHER, "")
        return Column(name, values, Role.LABEL, better, unit, f"{LABELS[name]} to {truth.name}.")

    return pool.with_columns(*(label(*each) for each in whole.items()), label("lddt", local))


def describe_match(pool: Pool) -> str:
    """The alignment of the pool with its native, as plain text for a fixed-width font."""
    return match_text(pool.residues, _native_of(pool))


def _native_of(pool: Pool) -> Native:
    if pool.native is None:
        raise NoNative(f"{pool.name} has no native. Give the experimental structure's file.")
    if not pool.native.mask.any():
        raise NativeDoesNotMatch(
            f"{pool.native.name} has none of the selected residues of {pool.name}. Select others."
        )
    return pool.native


def _matched(pool: Pool, name: str, residues: Residues, atoms: Floats) -> Native:
    """The chains of a structure that match the pool."""
    match = match_residues(pool.residues, residues)
    kept = np.zeros(len(residues), bool)
    for span in residues.chain_spans():
        ours = np.flatnonzero((match >= span.start) & (match < span.stop))
        shorter = min(span.stop - span.start, _shortest_chain(pool.residues, ours))
        pairs = [(pool.residues.sequence[at], residues.sequence[match[at]]) for at in ours]
        same = sum(first == second or "X" in (first, second) for first, second in pairs)
        kept[span] = len(ours) >= _LEAST_MATCHED * shorter and same >= _LEAST_IDENTITY * len(ours)
    if not kept.any():
        raise NativeDoesNotMatch(
            f"No chain of {name} has the sequence of {pool.name}, which starts "
            f"{pool.residues.sequence[:20]}. Give the native of this target."
        )
    match = np.where((match >= 0) & kept[match], np.cumsum(kept)[match] - 1, -1)
    native = Native(name, residues.take(np.flatnonzero(kept)), atoms[kept], match)
    return native.narrowed(np.arange(len(match))) if pool.selection else native


def _shortest_chain(residues: Residues, positions: Ints) -> int:
    """The length of the shortest chain that holds any of these positions."""
    names = set(residues.chains[positions])
    lengths = (np.count_nonzero(residues.chains == name) for name in names)
    return int(min(lengths, default=len(residues)))


def _copies(pool: Pool, native_ca: Floats, matched: int) -> Bools:
    """Which decoys have only the native's C-alphas, in any order of chains, and no fewer."""

    def keys(points: Floats) -> Ints:
        thousandths = np.round(points.astype(float) * 1000).astype(np.int64)
        return thousandths @ np.array([1 << 42, 1 << 21, 1])

    known = keys(native_ca)
    firsts = pool.ca[np.arange(len(pool)), pool.mask.argmax(axis=1)]
    is_copy = np.isin(keys(firsts), known) & (pool.mask.sum(axis=1) >= matched)
    rows = np.flatnonzero(is_copy)
    is_copy[rows] = (np.isin(keys(pool.ca[rows]), known) | ~pool.mask[rows]).all(axis=1)
    return is_copy
