"""Rosetta silent files, of the binary and the torsion kind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS, CA, CB, HEAVY_ATOMS
from decoygui.arrays import Bytes, Floats, Ints
from decoygui.geometry.generation.backbone import BACKBONE_ATOMS, ideal_backbone
from decoygui.io import limits, silent_scanner
from decoygui.io.atom_table import LONGEST_STEP
from decoygui.io.models import (
    CUT_SHORT,
    GENERATED_REMARK,
    NO_PROTEIN,
    NOT_NUMBERS,
    Model,
    Origin,
    Record,
    bad_record,
)
from decoygui.io.residue_names import arranged, atom_counts, chain_name
from decoygui.io.silent_scanner import ATOM_WIDTH, BINARY_ROWS, ENTRY_COLUMNS
from decoygui.io.sources import BadFile, Skipped, Source, windows
from decoygui.problems import Problem
from decoygui.residues import Residues

_ANNOTATION = re.compile(rb"\[[^\]]*\]")
_NUMBER_RANGE = re.compile(r"(\S?):(?:\S*:)?(-?\d{1,7})(?:-(-?\d{1,7}))?")
_CENTROID_ATOMS = 7


@dataclass(frozen=True, eq=False)
class _Pose:
    """What a record's sequence and numbering lines say."""

    residues: Residues
    line_count: int
    rows: Ints | slice  # the lines that are the protein's residues

    def decode(self, record: bytes) -> Floats:
        data = np.frombuffer(record, np.uint8)
        entries, lines, ca = _scan(data)
        sizes = atom_counts(self.residues.sequence)
        if entries[0, BINARY_ROWS]:
            return _binary_atoms(data, np.ascontiguousarray(lines[self.rows]), sizes)
        torsions = [record[start:end].split()[2:5] for start, end in lines[self.rows].tolist()]
        atoms = _rebuilt_backbone(np.radians(np.array(torsions, float)), ca[self.rows])
        atoms[np.arange(ATOM_SLOTS) >= sizes[:, None]] = np.nan
        return atoms


def read_silent(source: Source, head: bytes) -> Iterator[Model | Skipped]:
    """Each decoy. A file of SCORE lines alone gives nothing."""
    sequence = header = columns = opening = b""
    origin = Origin.GENERATED if GENERATED_REMARK in head[:8192] else Origin.PREDICTED
    without_coordinates: list[Skipped] = []
    holds_structures = False
    for window in windows(source, head, b"\nSCORE:"):
        text = window.text
        entries, _, ca = _scan(window.data)
        for start, at, line_end, end, first, rows, binary, garbled, *spans in entries.tolist():
            if text[start + 1] == ord("E"):
                sequence = text[start + len("SEQUENCE:") : line_end]
                opening = b"SEQUENCE:%s\n%s" % (sequence, columns)
                continue
            tag = text[at:line_end].decode(errors="replace")
            if tag == "description":
                header, columns = text[start:line_end], text[start:end]  # with its remarks
                opening = b"SEQUENCE:%s\n%s" % (sequence, columns) if sequence else columns
                continue
            if not rows and not spans[0]:
                reason = "It has a SCORE line and no coordinates."
                without_coordinates.append(bad_record(source, tag, reason))
                continue
            holds_structures = True
            try:
                annotated = text[spans[0] : spans[1]] or sequence
                pose = _pose(annotated, text[spans[2] : spans[3]], text[spans[4] : spans[5]])
                if rows < pose.line_count and window.is_last and end == len(text):
                    raise BadFile(CUT_SHORT)
                if rows != pose.line_count or binary not in (0, rows):
                    raise BadFile(f"It has {rows} sound lines for {pose.line_count} residues.")
                if garbled:
                    raise BadFile(NOT_NUMBERS)
            except Problem as problem:
                yield bad_record(source, tag, str(problem))
                continue
            record = Record.within(source, window, start, end, pose.decode, opening)
            points, scores = ca[first : first + rows][pose.rows], (header, text[start:line_end])
            yield Model(record, pose.residues, points, tag, None, scores, origin)
    if holds_structures:
        yield from without_coordinates


def _scan(data: Bytes) -> tuple[Ints, Ints, Floats]:
    """The entries, and the bounds and C-alpha of each residue line."""
    for entry_bytes, line_bytes in ((1024, 48), (6, 3)):  # real files, and then the shortest lines
        entries = np.empty((len(data) // entry_bytes + 2, ENTRY_COLUMNS), np.int64)
        lines = np.empty((len(data) // line_bytes + 2, 2), np.int64)
        ca = np.empty((len(lines), 3), np.float32)
        entry_count, row_count = silent_scanner.scan(data, entries, lines, ca)
        if entry_count >= 0:
            break
    return entries[:entry_count], lines[:row_count], ca[:row_count].copy()


@lru_cache(maxsize=1024)
def _pose(annotated: bytes, endings: bytes, numbering: bytes) -> _Pose:
    letters = _ANNOTATION.sub(b"", annotated).strip().decode("latin-1")
    if not letters:
        raise BadFile("It has no sequence. Put the SEQUENCE line back at the top of the file.")
    if len(letters) > 10 * limits.MAX_RESIDUES:
        raise limits.TooLarge(limits.TOO_MANY_RESIDUES)
    # X is a virtual residue here. Other letters stand for water, ligands and nucleotides.
    rows = [row for row, letter in enumerate(letters) if letter in HEAVY_ATOMS and letter != "X"]
    if not rows:
        raise BadFile(NO_PROTEIN)
    labels = _author_labels(numbering.decode("latin-1"), len(letters))
    if len(labels) <= rows[-1]:
        ends = sorted(int(end[:9]) for end in endings.split() if end.isdigit())
        chains = np.searchsorted(ends, np.arange(len(letters)), side="right").tolist()
        labels = [(chain_name(chain), row + 1) for row, chain in enumerate(chains)]
    residues, order = arranged(
        [letters[row] for row in rows],
        [labels[row][0] for row in rows],
        [labels[row][1] for row in rows],
        [""] * len(rows),
    )
    kept = np.array(rows)[order]
    is_leading_run = np.array_equal(kept, np.arange(len(kept)))
    return _Pose(residues, len(letters), slice(len(kept)) if is_leading_run else kept)


def _author_labels(numbering: str, limit: int) -> list[tuple[str, int]]:
    """The chain and number of each residue, from ranges such as ``A:1-72 B:73-222``."""
    labels: list[tuple[str, int]] = []
    for chain, first, last in _NUMBER_RANGE.findall(numbering):
        numbers = range(int(first), int(last or first) + 1)
        labels += [(chain, number) for number in numbers[: limit - len(labels)]]
    return labels


def _binary_atoms(data: Bytes, lines: Ints, sizes: Ints) -> Floats:
    counts = (lines[:, 1] - lines[:, 0]) // ATOM_WIDTH
    if 2 * np.count_nonzero(counts <= _CENTROID_ATOMS) > len(counts):
        sizes = np.where(counts <= _CENTROID_ATOMS + 2, np.minimum(sizes, CB + 1), sizes)
    atoms = np.full((len(lines), ATOM_SLOTS, 3), np.nan, np.float32)
    silent_scanner.decode_atoms(data, lines, sizes, atoms)
    return atoms


def _rebuilt_backbone(torsions: Floats, ca: Floats) -> Floats:
    """An ideal backbone, with each residue laid on the file's C-alpha and its two neighbours."""
    atoms = np.full((len(ca), ATOM_SLOTS, 3), np.nan, np.float32)
    ideal = ideal_backbone(torsions)
    breaks = np.flatnonzero(np.linalg.norm(np.diff(ca, axis=0), axis=1) > LONGEST_STEP) + 1
    for run in np.split(np.arange(len(ca)), breaks):
        if len(run) >= 3:
            middles = np.clip(run, run[1], run[-2])
            turns = _frames(ideal[:, CA], middles).mT @ _frames(ca, middles)
            atoms[run, :BACKBONE_ATOMS] = (ideal[run] - ideal[run, CA, None]) @ turns + ca[
                run, None
            ]
    atoms[:, CA] = ca
    return atoms


def _frames(ca: Floats, middles: Ints) -> Floats:
    along = ca[middles + 1] - ca[middles - 1]
    normal = np.cross(along, ca[middles] - ca[middles - 1])
    axes: Floats = np.stack([along, normal, np.cross(along, normal)], axis=1)
    with np.errstate(invalid="ignore"):
        axes /= np.linalg.norm(axes, axis=-1, keepdims=True)
    return axes
