"""Labelled models, as the judge learns from them."""

from dataclasses import dataclass

import numpy as np

from decoygui.amino_acids import CA, CB
from decoygui.arrays import Bools, Floats, Ints
from decoygui.geometry.gdt import THOROUGH, Effort, similarities
from decoygui.geometry.lddt import Contacts
from decoygui.native import Native
from decoygui.pool import Pool
from decoygui.residues import Residues
from decoygui.scoring.local.surroundings import Surroundings, sequence_codes, surroundings

Structure = tuple[Residues, Floats]


@dataclass(eq=False)
class Example:
    """One model, with just the residues that it has."""

    atoms: Floats  # (residues, 4, 3)
    letters: Ints
    places: Ints
    labels: Floats  # (residues, 3): lDDT, share of GDT_TS's cutoffs met, whether the native has it
    gdt_ts: float
    coverage: float  # of the pool's residues
    generated: bool
    reading: Floats | None = None  # what the reader makes of it

    def seen(self) -> Surroundings:
        return surroundings(self.atoms, self.letters, self.places)


def labelled_examples(
    pool: Pool, atoms: Floats, mask: Bools, native: Native, effort: Effort = THOROUGH
) -> list[Example]:
    """`atoms` and `mask` are those of some models of the pool's residues."""
    letters, places = sequence_codes(pool.residues)
    ca = np.nan_to_num(atoms[:, :, CA]).astype(np.float32)
    target = native.ca[None], native.mask[None]
    found = similarities(ca, mask, *target, len(native.residues), effort)
    lddt = Contacts(native.atoms[:, CA], native.match).lddt(ca, mask)[1]
    labels = np.stack([np.nan_to_num(lddt), found.first_agreement, np.isfinite(lddt)], axis=2)
    return [
        Example(
            atoms[row, has, :CB].astype(np.float32),
            letters[has],
            places[has],
            labels[row, has].astype(np.float32),
            float(found.gdt_ts[row, 0]),
            float(has.mean()),
            pool.generated,
        )
        for row, has in enumerate(mask)
    ]


def real_examples(pool: Pool) -> list[Example]:
    assert pool.native is not None
    return labelled_examples(pool, pool.atoms(np.arange(len(pool))), pool.mask, pool.native)
