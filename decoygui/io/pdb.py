"""PDB files in all their dialects, CASP's among them."""

import re
from collections.abc import Iterator

import numpy as np

from decoygui.arrays import Floats
from decoygui.io import limits
from decoygui.io.atom_table import AtomTable, alpha_carbons, heavy_atoms
from decoygui.io.models import (
    CUT_SHORT,
    GENERATED_REMARK,
    NOT_NUMBERS,
    Model,
    Origin,
    Record,
    bad_record,
)
from decoygui.io.pdb_scanner import BAD_LINE, CUT, FULL, GARBLED, NEEDED_COLUMNS, OPEN, scan
from decoygui.io.scores.remarks import score_line
from decoygui.io.sources import BadFile, Skipped, Source, Window, windows
from decoygui.problems import Problem

_REASONS = {
    CUT: CUT_SHORT,
    BAD_LINE: "An atom's line is damaged, or ends before its coordinates do.",
    GARBLED: NOT_NUMBERS,
    FULL: limits.TOO_MANY_RESIDUES,
}
_MODEL_NUMBER = re.compile(rb"^MODEL +(\d+)", re.MULTILINE)
NEXT_ATOM = re.compile(rb"^(?:ATOM|HETATM)", re.MULTILINE)


def read_pdb(source: Source, head: bytes) -> Iterator[Model | Skipped]:
    """Each model. A file with no atoms gives nothing."""
    ordinal, last_count, origin = 0, 0, Origin.PREDICTED
    for window in windows(source, head, b"\nMODEL", b"\nEND"):
        text, data = window.text, window.data
        table = AtomTable.with_room(len(data) // NEEDED_COLUMNS + 1, all_atoms=False)
        start = 0
        while start < len(data):
            first, last, end, count, state = scan(data, start, False, *table)
            if first < 0:
                break
            if end < len(data) and window.is_last and not NEXT_ATOM.search(text, end):
                end = len(data)  # Rosetta's energies can follow the last model's end
            ordinal += 1
            header = text[start:first]
            origin = origin_of(header) or origin
            is_final = window.is_last and end == len(data)
            is_alone = is_final and ordinal == 1
            stated = None if is_alone else _MODEL_NUMBER.search(header)
            tag = "" if is_alone else stated[1].decode() if stated else str(ordinal)
            if state == OPEN and is_final and count < last_count:
                state = CUT
            last_count = count
            try:
                model = _model(source, window, start, end, table.first(count), state)
            except Problem as problem:
                if is_alone:
                    raise
                yield bad_record(source, tag, str(problem))
            else:
                model.tag, model.origin = tag, origin
                model.scores = score_line(header + text[last:end])
                yield model
            start = end


def _model(
    source: Source, window: Window, start: int, end: int, alphas: AtomTable, state: int
) -> Model:
    if state in _REASONS:
        raise BadFile(_REASONS[state])
    residues, ca, b_values = alpha_carbons(alphas, lambda: all_atoms(window.text[start:end]))
    return Model(Record.within(source, window, start, end, decode), residues, ca, "", b_values)


def origin_of(header: bytes) -> Origin:
    if GENERATED_REMARK in header:
        return Origin.GENERATED
    method = header.find(b"EXPDTA ")
    if method >= 0 and b"MODEL" not in header[method : header.find(b"\n", method)]:
        return Origin.EXPERIMENTAL
    return Origin.PREDICTED


def all_atoms(text: bytes) -> AtomTable:
    """The atoms of the first model, of every kind."""
    table = AtomTable.with_room(len(text) // NEEDED_COLUMNS + 1, all_atoms=True)
    return table.first(scan(np.frombuffer(text, np.uint8), 0, True, *table)[3])


def decode(text: bytes) -> Floats:
    return heavy_atoms(all_atoms(text))
