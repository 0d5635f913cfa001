"""A pool's way back to its files."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS, CB
from decoygui.arrays import Floats, Ints
from decoygui.io.models import Identity, Record, SourceChanged
from decoygui.io.scores.evidence import Sources
from decoygui.io.scores.producers import read_pae
from decoygui.io.scratch import Scratch
from decoygui.io.sources import Source
from decoygui.io.verbatim import verbatim
from decoygui.originals import Original
from decoygui.residues import Residues


@dataclass(frozen=True, eq=False)
class SideFileReader:
    sources: dict[str, Source]  # by path

    def __call__(self, path: str) -> bytes:
        try:
            return self.sources[path].whole()
        except OSError as error:
            raise SourceChanged(f"{path} cannot be read: {error.strerror}.") from error


@dataclass(frozen=True, eq=False)
class FileOriginals:
    records: list[Record]
    layouts: list[Residues]  # each record's own residues
    sources: Sources  # its `positions` say where each record's residues go
    scratch: Scratch  # held so that unpacked inputs outlive the load
    imported: tuple[str, ...]  # the columns that came with the files

    @cached_property
    def identities(self) -> list[Identity]:
        return [record.identity for record in self.records]

    def atoms(self, rows: Ints) -> Floats:
        letters = np.frombuffer(self.sources.residues.sequence.encode(), np.uint8)
        atoms = np.full((len(rows), len(letters), ATOM_SLOTS, 3), np.nan, np.float32)
        for index, row in enumerate(rows.tolist()):
            own, positions = self.records[row].atoms(), self.sources.positions(row)
            if self.layouts[row] is self.sources.residues:
                atoms[index, positions] = own
                continue
            # A native may have a mutation, and another side chain does not fit the pool's slots.
            is_other = (
                np.frombuffer(self.layouts[row].sequence.encode(), np.uint8) != letters[positions]
            )
            own[is_other, CB:] = np.nan
            atoms[index, positions[positions >= 0]] = own[positions >= 0]
        return atoms

    def pae(self, row: int) -> Floats | None:
        return read_pae(self.sources, row)

    def record(self, row: int) -> Original | None:
        return verbatim(self.records[row])
