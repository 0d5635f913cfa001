"""I-TASSER's trajectories: blocks of ``L energy i j`` and then L lines of x, y and z."""

import re
from collections.abc import Iterator

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS, CA, HEAVY_ATOMS
from decoygui.arrays import Bytes, Floats
from decoygui.io import limits
from decoygui.io.models import (
    CUT_SHORT,
    LARGEST_COORDINATE,
    NOT_NUMBERS,
    Model,
    Record,
    bad_record,
)
from decoygui.io.residue_names import parent_letter
from decoygui.io.scanning import line_end, next_token, number
from decoygui.io.sources import BadFile, Skipped, Source, Window
from decoygui.kernels import kernel
from decoygui.residues import Residues

BLOCK_HEADER = rb" *(\d{1,9}) +(\S+) +\d+ +\d+ *\r?\n"

_BLOCK = re.compile(b"^" + BLOCK_HEADER, re.MULTILINE)


def read_spicker(source: Source, neighbours: list[Source]) -> Iterator[Model | Skipped]:
    known = {each.path: each for each in neighbours}
    sequence_file = known.get(f"{source.folder}/seq.dat") or known.get(f"{source.folder}/seq.fasta")
    if sequence_file is None:
        raise BadFile("It is a SPICKER trajectory, which has no sequence. Put seq.dat beside it.")
    residues = Residues.single_chain(_sequence(sequence_file))
    text = source.whole()
    window = Window(text, np.frombuffer(text, np.uint8), 0, True)
    header, ordinal = _BLOCK.search(text), 0
    if header and int(header[1]) != len(residues):
        raise BadFile(
            f"Its decoys have {int(header[1])} residues, "
            f"and {sequence_file.file_name} beside it has {len(residues)}."
        )
    while header:
        ordinal += 1
        ca = np.empty((len(residues), 3), np.float32)
        end, count = _scan(window.data, header.end(), ca)
        following = _BLOCK.search(text, end)
        if count == len(residues):
            record = Record.within(source, window, header.end(), end, _decode)
            scores = (b"SPICKER: energy", b"SPICKER: " + header[2])
            yield Model(record, residues, ca, str(ordinal), None, scores)
        else:
            yield bad_record(source, str(ordinal), NOT_NUMBERS if following else CUT_SHORT)
        header = following


def _sequence(source: Source) -> str:
    lines = [line.split() for line in source.whole().decode("latin-1").splitlines()]
    if source.file_name == "seq.dat":
        letters = [parent_letter(words[1]) for words in lines if len(words) > 1]
    else:
        letters = list("".join(words[0] for words in lines if words and words[0][0] != ">"))
    if len(letters) > limits.MAX_RESIDUES:
        raise limits.TooLarge(limits.TOO_MANY_RESIDUES)
    return "".join(letter if letter in HEAVY_ATOMS else "X" for letter in letters)


def _decode(block: bytes) -> Floats:
    ca = np.empty((block.count(b"\n"), 3), np.float32)
    _scan(np.frombuffer(block, np.uint8), 0, ca)
    atoms = np.full((len(ca), ATOM_SLOTS, 3), np.nan, np.float32)
    atoms[:, CA] = ca
    return atoms


@kernel
def _scan(data: Bytes, start: int, ca: Floats) -> tuple[int, int]:
    """Read whole lines of three numbers. Returns where they end, and how many there were."""
    for row in range(len(ca)):
        at, end = start, line_end(data, start)
        for axis in range(3):
            first, at = next_token(data, at, end)
            ca[row, axis] = number(data, first, at)
            if not abs(ca[row, axis]) < LARGEST_COORDINATE:
                return start, row
        if end == len(data) or next_token(data, at, end)[0] < end:
            return start, row
        start = end + 1
    return start, len(ca)
