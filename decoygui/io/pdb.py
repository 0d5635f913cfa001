"""PDB files in all their dialects, CASP's among them."""

import os
import re
from collections.abc import Iterator

import numpy as np

from decoygui.amino_acids import HEAVY_ATOMS, RESIDUE_NAMES
from decoygui.arrays import Bools, Bytes, Floats, Ints
from decoygui.io import limits
from decoygui.io.atom_table import ALPHA_CARBON, AtomTable, alpha_carbons, heavy_atoms
from decoygui.io.models import (
    CUT_SHORT,
    GENERATED_REMARK,
    LARGEST_COORDINATE,
    NOT_NUMBERS,
    Model,
    Origin,
    Record,
    bad_record,
)
from decoygui.io.output import replacing
from decoygui.io.scanning import POINT, line_end, number, packed, word
from decoygui.io.scores.remarks import score_line
from decoygui.io.sources import BadFile, Skipped, Source, Window, windows
from decoygui.kernels import kernel
from decoygui.problems import Problem
from decoygui.residues import Residues

_NEEDED_COLUMNS = 54
_ATOM, _HETATM, _MODEL, _END, _ENDMDL = map(word, ("ATOM", "HETATM", "MODEL", "END", "ENDMDL"))
_CLOSED, _OPEN, _CUT, _SHORT_LINE, _NOT_NUMBERS, _FULL = range(6)
_REASONS = {
    _CUT: CUT_SHORT,
    _SHORT_LINE: "An atom's line ends before its coordinates do.",
    _NOT_NUMBERS: NOT_NUMBERS,
    _FULL: limits.TOO_MANY_RESIDUES,
}
_MODEL_NUMBER = re.compile(rb"^MODEL +(\d+)", re.MULTILINE)
_NEXT_ATOM = re.compile(rb"^(?:ATOM|HETATM)", re.MULTILINE)


def read_pdb(source: Source, head: bytes) -> Iterator[Model | Skipped]:
    """Each model. A file with no atoms gives nothing."""
    ordinal, last_count, origin = 0, 0, Origin.PREDICTED
    for window in windows(source, head, b"\nMODEL", b"\nEND"):
        text, data = window.text, window.data
        table = AtomTable.with_room(len(data) // _NEEDED_COLUMNS + 1, all_atoms=False)
        start = 0
        while start < len(data):
            first, last, end, count, state = _scan(data, start, False, *table)
            if first < 0:
                break
            if end < len(data) and window.is_last and not _NEXT_ATOM.search(text, end):
                end = len(data)  # Rosetta's energies can follow the last model's end
            ordinal += 1
            header = text[start:first]
            origin = _origin(header) or origin
            is_final = window.is_last and end == len(data)
            is_alone = is_final and ordinal == 1
            stated = None if is_alone else _MODEL_NUMBER.search(header)
            tag = "" if is_alone else stated[1].decode() if stated else str(ordinal)
            if state == _OPEN and is_final and count < last_count:
                state = _CUT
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
    return Model(Record.within(source, window, start, end, _decode), residues, ca, "", b_values)


def _origin(header: bytes) -> Origin:
    if GENERATED_REMARK in header:
        return Origin.GENERATED
    method = header.find(b"EXPDTA ")
    if method >= 0 and b"MODEL" not in header[method : header.find(b"\n", method)]:
        return Origin.EXPERIMENTAL
    return Origin.PREDICTED


def all_atoms(text: bytes) -> AtomTable:
    """The atoms of the first model, of every kind."""
    table = AtomTable.with_room(len(text) // _NEEDED_COLUMNS + 1, all_atoms=True)
    return table.first(_scan(np.frombuffer(text, np.uint8), 0, True, *table)[3])


def _decode(text: bytes) -> Floats:
    return heavy_atoms(all_atoms(text))


@kernel
def _scan(
    data: Bytes, start: int, every_atom: bool, labels: Ints, values: Floats
) -> tuple[int, int, int, int, int]:
    """Read one model's atoms, or only those named CA.

    Returns where its atoms' lines begin (-1 if it has none) and end, where the model ends, the
    number of rows filled, and how it went.
    """
    first, last, count, state, width = -1, -1, 0, _OPEN, 0
    while start < len(data):
        at, end = start, line_end(data, start)
        start = min(end + 1, len(data))
        is_atom = end - at >= 4 and (
            data[at] == ord("A")
            and data[at + 1] == ord("T")
            and data[at + 2] == ord("O")
            and data[at + 3] == ord("M")
            and (end - at == 4 or data[at + 4] <= ord("9"))
        )
        if not is_atom:
            kind = packed(data, at, min(at + 6, end))
            if kind != _HETATM:
                if first < 0:
                    continue
                if kind in (_END, _ENDMDL, _MODEL):
                    return first, last, at if kind == _MODEL else start, count, _closed(state)
                if end == len(data) and at == last and data[at] in (0, ord("A"), ord("H")):
                    state = _CUT
                continue
        first = at if first < 0 else first
        if end == len(data) and end - at < (width if at == last else 0) - 1:
            state = _CUT
        last, width = start, end - at
        if width < _NEEDED_COLUMNS:
            state = _CUT if end == len(data) else _SHORT_LINE
        if state != _OPEN:
            continue
        is_wanted = every_atom or (
            (data[at + 13] == ord("A") or data[at + 14] == ord("A") or data[at + 15] == ord("A"))
            and packed(data, at + 12, at + 16) == ALPHA_CARBON
        )
        if not is_wanted and data[at + 34] == data[at + 42] == data[at + 50] == POINT:
            continue
        if count == len(labels):
            state = _FULL
            continue
        for axis in range(3):
            field = at + 30 + 8 * axis
            values[count, axis] = number(data, field, field + 8)
            if not abs(values[count, axis]) < LARGEST_COORDINATE:
                state = _NOT_NUMBERS
        if is_wanted:
            position = number(data, at + 22, at + 26)
            is_numbered = abs(position) < 10_000  # large systems count on in letters
            values[count, 3] = number(data, at + 60, min(at + 66, end))
            labels[count, 0] = packed(data, at + 12, at + 16)
            labels[count, 1] = packed(data, at + 17, at + 21)
            labels[count, 2] = packed(data, at + 21, at + 22)
            labels[count, 3] = int(position) if is_numbered else packed(data, at + 22, at + 26)
            labels[count, 4] = packed(data, at + 26, at + 27)
            labels[count, 5] = not is_atom
            count += 1
    return first, last, start, count, state


@kernel
def _closed(state: int) -> int:
    return _CLOSED if state == _OPEN else state


def pdb_template(residues: Residues, present: Bools) -> str:
    """One model's lines, with ``%8.3f`` for each coordinate of the atoms present.

    `present` is (residues, ATOM_SLOTS).
    """
    lines = []
    for chain in residues.chain_spans():
        for position in range(chain.start, chain.stop):
            letter = residues.sequence[position]
            residue = (
                f"{RESIDUE_NAMES[letter]}{residues.chains[position]:>2.2}"
                f"{residues.numbers[position]:4d}{residues.insertions[position]:1.1}"
            ).replace("%", "%%")
            for is_present, atom in zip(present[position], HEAVY_ATOMS[letter], strict=False):
                if is_present:
                    serial = (len(lines) + 1) % 100_000
                    lines.append(
                        f"ATOM  {serial:5d}  {atom:<3} {residue}   %8.3f%8.3f%8.3f"
                        f"  1.00  0.00           {atom[0]}\n"
                    )
        lines.append("TER\n")
    return "".join(lines)


def write_pdb(
    path: str | os.PathLike[str], residues: Residues, atoms: Floats, remark: str = ""
) -> None:
    """Write (models, residues, ATOM_SLOTS, 3) atoms, leaving out those that are NaN."""
    atom_counts = np.array([len(HEAVY_ATOMS[letter]) for letter in residues.sequence])
    exists = np.arange(atoms.shape[2]) < atom_counts[:, None]
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"REMARK {line}\n" for line in remark.splitlines())
        for ordinal, model in enumerate(atoms, 1):
            present = exists & ~np.isnan(model).any(axis=-1)
            lines = pdb_template(residues, present) % tuple(model[present].ravel().tolist())
            file.write(f"MODEL {ordinal:8d}\n{lines}ENDMDL\n" if len(atoms) > 1 else lines)
        file.write("END\n")
