"""Measuring each decoy against the native."""

import os

import numpy as np

from decoygui.amino_acids import CA
from decoygui.arrays import Floats
from decoygui.columns import Better, Column, Role
from decoygui.geometry.chains import best_order, gathered
from decoygui.geometry.gdt import similarities
from decoygui.geometry.lddt import Contacts
from decoygui.geometry.match_text import match_text
from decoygui.geometry.superposition import rmsd
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.pool import Pool
from decoygui.workflows.natives import LABELS, native_of, set_native


def compare(
    pool: Pool, native: str | os.PathLike[str] | None = None, job: Job | None = None
) -> Pool:
    """Add the labels `rmsd`, `gdt_ts`, `gdt_ha`, `tm_score` and `lddt`, the last also per residue.

    They replace imported columns of the same names. With no `native`, the pool's own is used.
    """
    job = job or Job()
    if native is not None:
        pool = set_native(pool, native, job)
    truth = native_of(pool)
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
    return match_text(pool.residues, native_of(pool))
