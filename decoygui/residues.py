"""Which residues a structure has."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from decoygui.arrays import Ints, Texts


@dataclass(frozen=True, eq=False)
class Residues:
    """The protein residues of all chains, in order, with their authors' numbering."""

    sequence: str  # one letter each; X where the amino acid is unknown
    chains: Texts  # the chain name of each; a chain's residues are contiguous
    numbers: Ints
    insertions: Texts  # insertion codes, mostly ""

    @classmethod
    def single_chain(cls, sequence: str) -> Self:
        count = len(sequence)
        chains, insertions = np.full(count, "A", object), np.full(count, "", object)
        return cls(sequence, chains, np.arange(1, count + 1), insertions)

    def __len__(self) -> int:
        return len(self.sequence)

    def take(self, positions: Ints) -> Self:
        sequence = "".join(self.sequence[position] for position in positions)
        return type(self)(
            sequence, self.chains[positions], self.numbers[positions], self.insertions[positions]
        )

    def chain_spans(self) -> list[slice]:
        """Where each chain lies."""
        ends = [*(np.flatnonzero(self.chains[1:] != self.chains[:-1]) + 1).tolist(), len(self)]
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def label(self, position: int) -> str:
        """Such as ``A:K27``."""
        chain = f"{self.chains[position]}:" if self.chains[position] else ""
        number = f"{self.numbers[position]}{self.insertions[position]}"
        return f"{chain}{self.sequence[position]}{number}"
