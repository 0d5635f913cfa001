"""What was counted in the natives. Every potential is derived from this one file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.io.saved import Saved, read_saved, write_saved
from decoygui.scoring.potentials.atom_pairs import BINS, TYPES

COUNTS_FILE = Path(__file__).parents[2] / "resources" / "potentials.npz"
_KIND = "table of counts"
_TRIANGLE = np.triu_indices(len(TYPES))


@dataclass(frozen=True, eq=False)
class Counts:
    atom_pairs: Ints  # (TYPES, TYPES, BINS), symmetric
    trace_cells: Ints  # as `trace.TERMS` lays them out
    sequences: list[str]  # of the natives
    # The reference states depend on the natives' sizes:
    lengths: Ints  # (natives,) residues
    gyration_radii: Floats  # (natives,) angstroms
    pair_totals: Ints  # (natives,) how many of the atom pairs each gave

    def write(self, path: Path) -> None:
        # Half of the table, bin by bin and in steps, compresses to a third.
        steps = np.diff(self.atom_pairs[_TRIANGLE].T, axis=0, prepend=0).astype(np.int32)
        arrays = vars(self) | {"atom_pairs": steps}
        write_saved(Saved(_KIND, {"sequences": arrays.pop("sequences")}, arrays), path)

    @classmethod
    def read(cls, path: Path) -> Self:
        saved = read_saved(path, _KIND)
        arrays = dict(saved.arrays)
        pairs = np.zeros((len(TYPES), len(TYPES), BINS), np.int64)
        pairs[_TRIANGLE] = pairs[_TRIANGLE[::-1]] = arrays.pop("atom_pairs").cumsum(axis=0).T
        return cls(pairs, sequences=saved.facts["sequences"], **arrays)


@cache
def shipped_counts() -> Counts:
    return Counts.read(COUNTS_FILE)
