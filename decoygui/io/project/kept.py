"""The originals of a pool that was opened from a project."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS, CA, CB
from decoygui.arrays import Bools, Floats, Ints
from decoygui.io.models import Identity, SourceChanged
from decoygui.io.project.archive import Blobs
from decoygui.io.project.packing import unpack_atoms, unpack_pae, unpack_record
from decoygui.io.project.revisiting import SourceFiles
from decoygui.io.scratch import Scratch
from decoygui.originals import Original
from decoygui.pool import Pool

PARTS = ("atoms", "records", "paes")


@dataclass(frozen=True, eq=False)
class KeptOriginals:
    """What the project holds, and for the rest, whatever its unchanged source files still give."""

    sequence: str
    ca: Floats
    mask: Bools
    identities: list[Identity]  # each row's, and then those of models that the pool has dropped
    imported: tuple[str, ...]
    parts: dict[str, Blobs]  # by the names in PARTS. Only the first is there for every model.
    scratch: Scratch  # held so that the parts outlive the opening

    @cached_property
    def files(self) -> SourceFiles:
        return SourceFiles(self.identities)

    def holds_whole(self, row: int) -> bool:
        return self.parts["records"].has(row)

    def atoms(self, rows: Ints) -> Floats:
        atoms = np.full((len(rows), len(self.sequence), ATOM_SLOTS, 3), np.nan, np.float32)
        bare = [row for row in rows.tolist() if not self.parts["atoms"].has(row)]
        found = dict(zip(bare, self.files.find(bare), strict=True))
        for own, row in zip(atoms, rows.tolist(), strict=True):
            if row not in found:
                own[:] = unpack_atoms(self.parts["atoms"][row], self.ca[row])
            elif (source := found[row]) is None or not self._reread(own, row, *source):
                raise SourceChanged(
                    f"{self.identities[row][0]} has gone or changed, and only its C-alphas were "
                    "saved. Put it back."
                )
        atoms[:, :, CA] = np.where(self.mask[rows, :, None], self.ca[rows], np.nan)
        return atoms

    def pae(self, row: int) -> Floats | None:
        if self.holds_whole(row):
            return unpack_pae(self.parts["paes"][row], len(self.sequence))
        (source,) = self.files.find([row])
        if source is None or source[0].originals is None:
            return None
        if (theirs := source[0].originals.pae(source[1])) is None:
            return None
        here, there = self._pairs(row, *source)
        pae = np.full((len(self.sequence),) * 2, np.nan, np.float32)
        pae[np.ix_(here, here)] = theirs[np.ix_(there, there)]
        return pae

    def record(self, row: int) -> Original | None:
        if self.holds_whole(row):
            return unpack_record(self.parts["records"][row])
        (source,) = self.files.find([row])
        with suppress(SourceChanged):
            if source is not None and source[0].originals is not None:
                return source[0].originals.record(source[1])
        return None

    def _reread(self, atoms: Floats, row: int, other: Pool, at: int) -> bool:
        """Fill in one model's `atoms` from its file, if that can still be read."""
        try:
            (theirs,) = other.atoms(np.array([at]))
        except SourceChanged:
            return False
        here, there = self._pairs(row, other, at)
        atoms[here] = theirs[there]
        is_mutated = _letters(self.sequence)[here] != _letters(other.residues.sequence)[there]
        atoms[here[is_mutated], CB:] = np.nan
        return True

    def _pairs(self, row: int, other: Pool, at: int) -> tuple[Ints, Ints]:
        """The same residues here and there, known by their coordinates.

        Loaded in other company, a model can get other gaps and another order of identical chains.
        """
        if np.array_equal(self.ca[row], other.ca[at]):
            return (np.flatnonzero(self.mask[row]),) * 2
        theirs = {other.ca[at, each].tobytes(): each for each in np.flatnonzero(other.mask[at])}
        there = np.array([theirs.get(point.tobytes(), -1) for point in self.ca[row]])
        here = np.flatnonzero((there >= 0) & self.mask[row])
        return here, there[here]


def _letters(sequence: str) -> np.ndarray:
    return np.frombuffer(sequence.encode(), np.uint8)
