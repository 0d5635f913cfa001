"""The experimental structure, laid over a pool's residues."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.residues import Residues


@dataclass(frozen=True, eq=False)
class Native:
    """The native's own residues in the chains that match the pool, and where each of them lands."""

    name: str
    residues: Residues  # their number is the length that GDT and TM-score are normalised by
    atoms: Floats  # (its residues, ATOM_SLOTS, 3), NaN where absent
    match: Ints  # for each of the pool's residues, the native's residue or -1

    @property
    def mask(self) -> Bools:
        """(pool's residues,): which of them the native has."""
        return self.match >= 0

    @property
    def ca(self) -> Floats:
        """(pool's residues, 3), zero where the native has none."""
        return np.where(self.mask[:, None], self.atoms[self.match, 1], 0).astype(np.float32)

    def narrowed(self, positions: Ints) -> Self:
        """The native of just these residues of the pool."""
        match = self.match[positions]
        kept = match[match >= 0]
        renumbered = np.where(match >= 0, np.cumsum(match >= 0) - 1, -1)
        return replace(
            self, residues=self.residues.take(kept), atoms=self.atoms[kept], match=renumbered
        )
