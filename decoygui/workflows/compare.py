"""Giving a pool its native, and measuring each decoy against it."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from decoygui.amino_acids import CA
from decoygui.arrays import Floats
from decoygui.columns import Better, Column, Role
from decoygui.geometry.chains import best_order, gathered
from decoygui.geometry.gdt import similarities
from decoygui.geometry.lddt import Contacts
from decoygui.geometry.match_text import match_text
from decoygui.geometry.native_match import NativeDoesNotMatch as NativeDoesNotMatch
from decoygui.geometry.native_match import copies_of, match_native
from decoygui.geometry.superposition import rmsd
from decoygui.io.loading import read_structure
from decoygui.jobs.job import Job, Notice
from decoygui.jobs.threads import spread
from decoygui.native import Native
from decoygui.pool import Pool
from decoygui.problems import Problem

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
        found = match_native(pool, Path(native).name, residues, atoms)

    is_copy = copies_of(pool, atoms[:, CA], int(found.mask.sum()))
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
