"""The way back from a pool to what its files hold beyond C-alphas."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from decoygui.arrays import Floats, Ints


class Originals(Protocol):
    """Reads on request, so that only C-alphas stay in memory."""

    def atoms(self, rows: Ints) -> Floats:
        """(rows, residues, ATOM_SLOTS, 3) heavy atoms, in the C-alphas' frame; NaN if absent."""

    def pae(self, row: int) -> Floats | None:
        """(residues, residues) predicted aligned error in angstroms, if its producer wrote one."""


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Some of the decoys and residues of other originals."""

    whole: Originals
    rows: Ints
    positions: Ints

    def atoms(self, rows: Ints) -> Floats:
        return self.whole.atoms(self.rows[rows])[:, self.positions]

    def pae(self, row: int) -> Floats | None:
        pae = self.whole.pae(int(self.rows[row]))
        return None if pae is None else pae[np.ix_(self.positions, self.positions)]
