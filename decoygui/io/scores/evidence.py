"""What the structure readers keep of one pool's files, for their scores to be read from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from decoygui.arrays import Ints
from decoygui.io.scores.side_files import SideFiles
from decoygui.residues import Residues


@dataclass(frozen=True, eq=False)
class Sources:
    """Where a pool's models came from. Paths use slashes, and neighbours share their folder."""

    paths: Sequence[str]  # each model's file
    tags: Sequence[str]  # its tag or number where a file holds several models, otherwise ""
    side_files: SideFiles
    positions: Callable[[int], Ints]  # a row's residues in file order: places in the pool, or -1
    residues: Residues


@dataclass(frozen=True, eq=False)
class ScoreLines:
    """For each model, a header and the values under it, or b"" twice.

    They are a silent file's two SCORE lines as they stand, or what `remarks.score_line` returns.
    """

    headers: Sequence[bytes]
    values: Sequence[bytes]
