"""A named value for each decoy, or for each residue of each decoy."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

from numpy.typing import NDArray


class Role(StrEnum):
    SCORE = "score"  # made without the native
    LABEL = "label"  # needed the native, so it never feeds a score
    UNKNOWN = "unknown"  # imported, and could be either
    DETAIL = "detail"  # says nothing of quality: a cluster, a seed, a split


class Better(StrEnum):
    HIGHER = "higher"
    LOWER = "lower"
    NEITHER = "neither"


@dataclass(frozen=True, eq=False)
class Column:
    """Values are floats (NaN is empty), integers, booleans, or objects holding text ("" is empty).

    Their shape is (decoys,), or (decoys, residues) in a per-residue column.
    """

    name: str
    values: NDArray[Any]
    role: Role
    better: Better = Better.NEITHER
    unit: str = ""
    origin: str = ""  # one sentence for the user: what it is and where it came from

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind in "fiu"

    def sliced(self, index: Any) -> Self:
        return replace(self, values=self.values[index])
