"""PDB files in all their dialects, CASP's among them."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import numpy as np

from decoygui.amino_acids import HEAVY_ATOMS, RESIDUE_NAMES
from decoygui.arrays import Bools, Floats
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
from decoygui.io.output import replacing
from decoygui.io.pdb_scanner import BAD_LINE, CUT, FULL, GARBLED, NEEDED_COLUMNS, OPEN, scan
from decoygui.io.residue_names import CHAIN_NAMES, atom_counts
from decoygui.io.scores.remarks import score_line
from decoygui.io.sources import BadFile, Skipped, Source, Window, windows
from decoygui.problems import Problem
from decoygui.residues import Residues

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


def within_pdb_columns(residues: Residues) -> Residues:
    """mmCIF allows longer chain names and numbers. Those are counted afresh."""
    spans, chains, numbers = residues.chain_spans(), residues.chains.copy(), residues.numbers.copy()
    is_renamed = any(len(chains[span.start]) > 1 for span in spans)
    for span, letter in zip(spans, cycle(CHAIN_NAMES)):
        if is_renamed:
            chains[span] = letter
        if not -1000 < numbers[span].min() <= numbers[span].max() < 10_000:
            numbers[span] = np.arange(1, span.stop - span.start + 1) % 10_000
    return replace(residues, chains=chains, numbers=numbers)


def pdb_template(residues: Residues, present: Bools, b_values: Floats | None = None) -> str:
    """One model's lines, with ``%8.3f`` for each coordinate of the atoms present.

    `present` is (residues, ATOM_SLOTS), and `b_values` (residues,).
    """
    lines: list[str] = []
    residues = within_pdb_columns(residues)
    for chain in residues.chain_spans():
        for position in range(chain.start, chain.stop):
            letter = residues.sequence[position]
            residue = (
                f"{RESIDUE_NAMES[letter]}{residues.chains[position]:>2}"
                f"{residues.numbers[position]:4d}{residues.insertions[position]:1.1}"
            ).replace("%", "%%")
            b_value = 0 if b_values is None else b_values[position]
            for is_present, atom in zip(present[position], HEAVY_ATOMS[letter], strict=False):
                if is_present:
                    serial = (len(lines) + 1) % 100_000
                    lines.append(
                        f"ATOM  {serial:5d}  {atom:<3} {residue}   %8.3f%8.3f%8.3f"
                        f"  1.00{b_value:6.2f}           {atom[0]}\n"
                    )
        lines.append("TER\n")
    return "".join(lines)


def write_pdb(
    path: str | os.PathLike[str],
    residues: Residues,
    atoms: Floats,
    remark: str = "",
    b_values: Floats | None = None,
) -> None:
    """Write (models, residues, ATOM_SLOTS, 3) atoms, leaving out those that are NaN."""
    exists = np.arange(atoms.shape[2]) < atom_counts(residues.sequence)[:, None]
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"REMARK {line}\n" for line in remark.splitlines())
        for ordinal, model in enumerate(atoms, 1):
            present = exists & ~np.isnan(model).any(axis=-1)
            lines = pdb_template(residues, present, b_values) % tuple(
                model[present].ravel().tolist()
            )
            file.write(f"MODEL {ordinal:8d}\n{lines}ENDMDL\n" if len(atoms) > 1 else lines)
        file.write("END\n")
