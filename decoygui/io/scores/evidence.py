"""What the structure readers keep of one pool's files, for their scores to be read from."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from decoygui.arrays import Ints


@dataclass(frozen=True, eq=False)
class Sources:
    """Where a pool's models came from. Paths use slashes, and neighbours share their folder."""

    paths: Sequence[str]  # each model's file
    tags: Sequence[str]  # its tag or number where a file holds several models, otherwise ""
    side_files: Collection[str]  # every path of the input for which `is_side_file` holds
    read: Callable[[str], bytes]  # the unpacked content of a side file or of a model's file
    positions: Callable[[int], Ints]  # a row's residues in file order: places in the pool, or -1
    residue_count: int


@dataclass(frozen=True, eq=False)
class ScoreLines:
    """For each model, a header and the values under it, or b"" twice.

    They are a silent file's two SCORE lines as they stand, or what `remarks.score_line` returns.
    """

    headers: Sequence[bytes]
    values: Sequence[bytes]
