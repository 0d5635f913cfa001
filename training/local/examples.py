"""Labelled models, as the judge learns from them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from decoygui.amino_acids import CA, CB
from decoygui.arrays import Bools, Floats, Ints
from decoygui.geometry.gdt import QUICK, THOROUGH, Effort, similarities
from decoygui.geometry.lddt import Contacts
from decoygui.native import Native
from decoygui.pool import Pool
from decoygui.residues import Residues
from decoygui.scoring.local.surroundings import Surroundings, sequence_codes, surroundings
from training.local.batches import trace_only

Structure = tuple[Residues, Floats]


@dataclass(eq=False)
class Example:
    """One model, with just the residues that it has."""

    atoms: Floats  # (residues, 4 or ATOM_SLOTS, 3)
    letters: Ints
    places: Ints
    native: Floats  # (residues, 3) C-alphas, or NaN
    labels: Floats  # (residues, 3): lDDT, share of GDT_TS's cutoffs met, whether the native has it
    gdt_ts: float
    coverage: float  # of the pool's residues
    real: bool
    reading: Floats | None = None  # what the reader makes of it

    def __len__(self) -> int:
        return len(self.letters)

    def seen(self) -> Surroundings:
        return surroundings(self.atoms, self.letters, self.places)

    def as_trace(self) -> Self:
        return replace(self, atoms=trace_only(self.atoms[:, :CB]))


def real_examples(pool: Pool) -> list[Example]:
    assert pool.native is not None
    atoms = pool.atoms(np.arange(len(pool)))
    return _labelled(pool.residues, atoms, pool.mask, pool.native, THOROUGH, real=True)


def generated_examples(native: Structure, atoms: Floats) -> list[Example]:
    residues, mask = native[0], np.ones(atoms.shape[:2], bool)
    answer = Native("", *native, np.arange(len(residues)))
    return _labelled(residues, atoms, mask, answer, QUICK, real=False)


def _labelled(
    residues: Residues, atoms: Floats, mask: Bools, native: Native, effort: Effort, real: bool
) -> list[Example]:
    letters, places = sequence_codes(residues)
    ca = np.nan_to_num(atoms[:, :, CA]).astype(np.float32)
    found = similarities(ca, mask, native.ca[None], native.mask[None], len(native.residues), effort)
    lddt = Contacts(native.atoms[:, CA], native.match).lddt(ca, mask)[1]
    labels = np.stack([np.nan_to_num(lddt), found.first_agreement, np.isfinite(lddt)], axis=2)
    answer = np.where(native.mask[:, None], native.ca, np.nan).astype(np.float32)
    return [
        Example(
            atoms[row, has].astype(np.float32),
            letters[has],
            places[has],
            answer[has],
            labels[row, has].astype(np.float32),
            float(found.gdt_ts[row, 0]),
            float(has.mean()),
            real,
        )
        for row, has in enumerate(mask)
    ]
