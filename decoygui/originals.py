"""The way back from a pool to what its files hold beyond C-alphas."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from decoygui.arrays import Floats, Ints


class Original(NamedTuple):
    """One model as its maker wrote it. The header and then the body make a file of their own."""

    ending: str  # .pdb, .cif, or .out for a silent record
    header: bytes
    body: bytes


class Originals(Protocol):
    """Reads on request, so that only C-alphas stay in memory."""

    def atoms(self, rows: Ints) -> Floats:
        """(rows, residues, ATOM_SLOTS, 3) heavy atoms, in the C-alphas' frame; NaN if absent."""

    def pae(self, row: int) -> Floats | None:
        """(residues, residues) predicted aligned error in angstroms, if its producer wrote one."""

    def record(self, row: int) -> Original | None:
        """None for a model that cannot stand alone, such as a frame of a trajectory."""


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

    def record(self, row: int) -> Original | None:
        return self.whole.record(int(self.rows[row]))
