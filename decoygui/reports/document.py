"""The content of a report, which HTML and PDF both show. All its text is plain text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import pandas as pd

from decoygui.wording import cell_text

INK, MUTED, LINE, PAPER = "#1d2129", "#667080", "#d3d7de", "#f4f6f9"
ACCENT, SECOND, WARNING, WARNING_PAPER = "#1b6ac9", "#d97b00", "#8a5700", "#fff5e0"

MOST_ROWS = 1000
MOST_COLUMNS = 24


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[1, 2] = 1


@dataclass(frozen=True)
class Text:
    text: str
    tone: Literal["plain", "answer", "warning", "note"] = "plain"


@dataclass(frozen=True)
class Figure:
    png: bytes
    caption: str


@dataclass(frozen=True)
class Pick:
    """One of the best models."""

    rank: int
    model: str
    picture: bytes  # PNG, as is the profile
    profile: bytes | None  # its quality along the chain
    lines: Sequence[str]
    effects: Mapping[str, float] = field(default_factory=dict)  # in GDT_TS
    full_effect: float = 1.0  # the length of a full bar, the same for all picks


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    is_numeric: Sequence[bool]
    rows: Sequence[Sequence[str]]
    total: int  # of which `rows` are some
    noun: str  # what a row is
    printed: int  # how many of the rows go on paper
    is_whole: bool  # whether every column matters, or the first are enough

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        noun: str,
        total: int = 0,
        printed: int = 30,
        is_whole: bool = False,
    ) -> Self:
        """The first rows and columns, so that a report stays small whatever the table's size."""
        shown = table.iloc[:MOST_ROWS, : None if is_whole else MOST_COLUMNS]
        header = [str(name) for name in shown.columns]
        is_numeric = [kind.kind in "fiu" for kind in shown.dtypes]
        rows = [
            ["" if pd.isna(cell) else cell_text(name, cell) for name, cell in pairs]
            for pairs in (zip(header, row, strict=True) for row in shown.itertuples(index=False))
        ]
        return cls(header, is_numeric, rows, max(total, len(table)), noun, printed, is_whole)

    def extent(self, shown: int) -> str:
        """Says that rows are left out, if any are."""
        return f"{shown:,} of {self.total:,} {self.noun}s." if shown < self.total else ""


Block = Heading | Text | Figure | Pick | Table


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    blocks: Sequence[Block]
