"""mmCIF files. Only the table of atoms is read, with the authors' chains and numbers."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from decoygui.arrays import Bytes, Floats, Ints
from decoygui.io import limits
from decoygui.io.atom_table import ALPHA_CARBON, AtomTable, alpha_carbons, heavy_atoms
from decoygui.io.models import (
    CUT_SHORT,
    LARGEST_COORDINATE,
    NOT_NUMBERS,
    Model,
    Origin,
    Record,
    bad_record,
)
from decoygui.io.scanning import LINE_FEED, POINT, is_blank, line_end, number, packed, word
from decoygui.io.scores.remarks import score_line
from decoygui.io.sources import BadFile, Skipped, Source, Window, windows
from decoygui.kernels import kernel, step
from decoygui.problems import Problem

# What is read of a row. Where two items are named, the second stands in for the first.
_ITEMS = (
    ("label_atom_id", "auth_atom_id"),
    ("label_comp_id", "auth_comp_id"),
    ("auth_asym_id", "label_asym_id"),
    ("auth_seq_id", "label_seq_id"),
    ("pdbx_PDB_ins_code",),
    ("group_PDB",),
    ("Cartn_x",),
    ("Cartn_y",),
    ("Cartn_z",),
    ("B_iso_or_equiv",),
    ("pdbx_PDB_model_num",),
    ("label_seq_id",),
)
_ATOM, _RESIDUE, _CHAIN, _NUMBER, _INSERTION, _GROUP, _X, _Y, _Z, _B, _MODEL, _INDEX = range(12)
_HEADER = re.compile(rb"(?:\s*_atom_site\.\S+)+")
_AFTER_ROWS = re.compile(rb"^[ \t]*(?:#|_|loop_|data_)", re.MULTILINE)
_HETATM, _LOOP, _DATA = word("HETATM"), word("loop_"), word("data_")
_WHOLE, _CUT, _RAGGED, _NOT_NUMBERS, _FULL = range(5)
_REASONS = {
    _CUT: CUT_SHORT,
    _RAGGED: "A row of its atom table has too few or too many values.",
    _NOT_NUMBERS: NOT_NUMBERS,
    _FULL: limits.TOO_MANY_RESIDUES,
}


def read_mmcif(source: Source, head: bytes) -> Iterator[Model | Skipped]:
    """Each model of each data block."""
    ordinal = 0
    for window in windows(source, head, b"\ndata_"):
        text, data, start = window.text, window.data, 0
        while header := _find_header(text, start, len(data)):
            preamble = text[start : header.start()]
            is_experimental = b"\n_exptl.method" in preamble and b"\n_ma_" not in preamble
            columns, start = _columns(header[0]), header.end()
            table = AtomTable.with_room((len(data) - start) // 12 + 1, all_atoms=False)
            more, last_count = True, 0
            while more:
                end, count, state, more = _scan(data, start, columns, False, *table)
                ordinal += 1
                if count < last_count and window.is_last and end == len(data):
                    state = _CUT
                last_count = count
                try:
                    model = _model(source, window, start, end, columns, table.first(count), state)
                except Problem as problem:
                    if ordinal == 1 and not more:
                        raise
                    yield bad_record(source, str(ordinal), str(problem))
                else:
                    model.tag, model.scores = str(ordinal), score_line(preamble)
                    model.origin = Origin.EXPERIMENTAL if is_experimental else Origin.PREDICTED
                    yield model
                start = end
    if not ordinal:
        raise BadFile("It is an mmCIF file with no table of atoms.")


def surroundings(record: Record) -> tuple[bytes, bytes] | None:
    """What its data block has before and after all its models. None if it is not mmCIF."""
    if getattr(record.decode, "func", None) is not _decode:
        return None
    start, end = max(0, record.start - limits.MAX_RECORD_BYTES), record.start + record.size
    before = record.source.read(start, record.start - start)
    if (b"\n" + before).count(b"\ndata_") > 1:  # the first block keeps the comments above it
        before = before[before.rfind(b"\ndata_") + 1 :]
    after = record.source.read(end, limits.MAX_RECORD_BYTES)
    header, rest = _find_header(before, 0, len(before)), _AFTER_ROWS.search(after)
    if header is None:
        return None
    trailer = b"\n" + after[rest.start() :] if rest else b""
    return before[: header.end()], trailer.partition(b"\ndata_")[0][1:]


def _find_header(text: bytes, start: int, end: int) -> re.Match[bytes] | None:
    at = text.find(b"\n_atom_site.", start, end)
    return None if at < 0 else _HEADER.match(text, at, end)


@lru_cache(maxsize=64)
def _columns(header: bytes) -> Ints:
    """The column of each item, then the number of columns, which also marks an absent item."""
    names = [name.partition(b".")[2].decode("latin-1").lower() for name in header.split()]
    columns = [
        next((names.index(name.lower()) for name in item if name.lower() in names), len(names))
        for item in _ITEMS
    ]
    for needed in (_ATOM, _RESIDUE, _NUMBER, _X, _Y, _Z):
        if columns[needed] == len(names):
            raise BadFile(f"Its table of atoms has no {_ITEMS[needed][0]} column.")
    return np.array([*columns, len(names)], np.int64)


def _model(
    source: Source,
    window: Window,
    start: int,
    end: int,
    columns: Ints,
    alphas: AtomTable,
    state: int,
) -> Model:
    if state in _REASONS:
        raise BadFile(_REASONS[state])
    residues, ca, b_values = alpha_carbons(alphas, lambda: _atoms(columns, window.text[start:end]))
    record = Record.within(source, window, start, end, partial(_decode, columns))
    return Model(record, residues, ca, "", b_values)


def all_atoms(text: bytes) -> AtomTable:
    """The atoms of a file's first model, of every kind."""
    header = _find_header(text, 0, len(text))
    if header is None:
        return AtomTable.with_room(0, all_atoms=True)
    return _atoms(_columns(header[0]), text[header.end() :])


def _atoms(columns: Ints, rows: bytes) -> AtomTable:
    table = AtomTable.with_room(len(rows) // (2 * int(columns[-1])) + 1, all_atoms=True)
    return table.first(_scan(np.frombuffer(rows, np.uint8), 0, columns, True, *table)[1])


def _decode(columns: Ints, rows: bytes) -> Floats:
    return heavy_atoms(_atoms(columns, rows))


@step
def _row(data: Bytes, at: int, width: int, bounds: Ints) -> tuple[int, int]:
    """Find the values of the row at `at`, which may wrap. Gives its end and how many it had.

    A keyword or the end of the data ends the table. An unknown value (. or ?) is left empty.
    """
    found, size = 0, len(data)
    while at < size:
        if is_blank(data[at]):
            if data[at] == LINE_FEED and found >= width:
                return at + 1, found
            at += 1
            continue
        start, first = at, data[at]
        if first == ord("#"):
            at = line_end(data, at)
            continue
        if first == ord("'") or first == ord('"'):
            start = at = at + 1
            while at < size and data[at] != LINE_FEED:
                if data[at] == first and (at + 1 == size or is_blank(data[at + 1])):
                    break
                at += 1
            stop = at
            at += at < size and data[at] == first
        else:
            while at < size and not is_blank(data[at]):
                at += 1
            stop = at
            if first >= ord("_") and (
                first == ord("_") or packed(data, start, min(start + 5, stop)) in (_LOOP, _DATA)
            ):
                return start, found
            if stop == start + 1 and (first == POINT or first == ord("?")):
                stop = start
        if found < width:
            bounds[found, 0], bounds[found, 1] = start, stop
        found += 1
    return at, found


@kernel
def _scan(
    data: Bytes, at: int, columns: Ints, every_atom: bool, labels: Ints, values: Floats
) -> tuple[int, int, int, bool]:
    """Read one model's atoms, or only those named CA.

    Returns where its rows end, the number of rows filled, how it went, and whether another follows.
    """
    width = columns[-1]
    bounds = np.zeros((width + 1, 2), np.int64)
    model, count, state = -1, 0, _WHOLE
    while True:
        end, found = _row(data, at, width, bounds)
        if found == 0:
            return at, count, state, False
        ends_in_coordinate = max(columns[_X], columns[_Y], columns[_Z]) == width - 1
        if found != width or (ends_in_coordinate and bounds[width - 1, 1] == len(data)):
            state = _CUT if found <= width and end == len(data) else _RAGGED
            at = end
            continue
        current = packed(data, bounds[columns[_MODEL], 0], bounds[columns[_MODEL], 1])
        if model >= 0 and current != model:
            return at, count, state, True
        model, at = current, end
        name = packed(data, bounds[columns[_ATOM], 0], bounds[columns[_ATOM], 1])
        is_wanted = every_atom or name == ALPHA_CARBON
        if count == len(labels):
            state = _FULL
            continue
        for axis in range(3):
            start, stop = bounds[columns[_X + axis], 0], bounds[columns[_X + axis], 1]
            if is_wanted or stop - start < 4 or data[stop - 4] != POINT:
                values[count, axis] = number(data, start, stop)
                if not abs(values[count, axis]) < LARGEST_COORDINATE:
                    state = _NOT_NUMBERS
        if is_wanted:
            values[count, 3] = number(data, bounds[columns[_B], 0], bounds[columns[_B], 1])
            for item in range(_GROUP + 1):
                start, stop = bounds[columns[item], 0], bounds[columns[item], 1]
                labels[count, item] = packed(data, start, stop)
            column = columns[_NUMBER if labels[count, _NUMBER] else _INDEX]
            position = number(data, bounds[column, 0], bounds[column, 1])
            labels[count, _NUMBER] = int(position) if abs(position) < 1e9 else 0
            labels[count, _GROUP] = labels[count, _GROUP] == _HETATM
            count += 1
