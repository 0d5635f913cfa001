"""The loops that find the records of a Rosetta silent file and decode their coordinates."""

import string

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS, CA, CB
from decoygui.arrays import Bytes, Floats, Ints
from decoygui.io.scanning import (
    NINE,
    ZERO,
    is_blank,
    is_sound,
    line_end,
    next_token,
    number,
    packed,
    word,
)
from decoygui.kernels import kernel, step

# An entry runs from a SEQUENCE or SCORE line to the next. These are its columns. Each of the three
# lines that describe residues has two, for the bounds of its text without the keyword and tag.
START, TAG, LINE_END, END, FIRST_ROW, ROWS, BINARY_ROWS, IS_GARBLED, ANNOTATED = range(9)
ENDINGS, NUMBERING, ENTRY_COLUMNS = ANNOTATED + 2, ANNOTATED + 4, ANNOTATED + 6

ATOM_WIDTH = 16  # characters
_SPARE_ATOMS = 4  # OXT and the virtual atoms of a cut point come between O and CB
_LONGEST_BOND = 2.0  # angstroms

_SEQUENCE, _SCORE = word("SEQUENC"), word("SCORE:")
_ANNOTATED, _ENDINGS, _NUMBERING = word("ANNOTAT"), word("CHAIN_E"), word("RES_NUM")
_ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_SIX_BITS = np.array([_ALPHABET.find(chr(code)) for code in range(256)], np.int64)


@step
def _decode_atom(data: Bytes, at: int, bits: Ints, row: int) -> bool:
    """Turn 16 characters, low bits first, into three float32 patterns. False if any is foreign."""
    a = b = c = d = 0
    for place in range(4):
        a |= _SIX_BITS[data[at + place]] << 6 * place
        b |= _SIX_BITS[data[at + 4 + place]] << 6 * place
        c |= _SIX_BITS[data[at + 8 + place]] << 6 * place
        d |= _SIX_BITS[data[at + 12 + place]] << 6 * place
    bits[row, 0], bits[row, 1], bits[row, 2] = a | b << 24, b >> 8 | c << 16, c >> 16 | d << 8
    return a | b | c | d >= 0


@step
def _torsion_values(data: Bytes, at: int, end: int, index: int, values: Floats) -> bool:
    """Read phi, psi, omega, x, y and z. False if this is no sound line for residue `index`."""
    start, at = next_token(data, at, end)
    if number(data, start, at) != index:
        return False
    at = next_token(data, at, end)[1]
    for column in range(6):
        start, at = next_token(data, at, end)
        values[column] = number(data, start, at)
        if column < 3 and not abs(values[column]) < 1e6:
            return False
    return True


@kernel
def scan(data: Bytes, entries: Ints, lines: Ints, ca: Floats) -> tuple[int, int]:
    """Fill `entries`, and a row of `lines` (bounds) and `ca` for each whole residue line.

    Returns how many entries and rows there are, or -1 twice if the arrays have no room for them.
    """
    bits, values = ca.view(np.uint32), np.empty(6)
    row = start = int(np.int64(0))  # a plain 0 would have each step compiled twice
    entry, tag, tag_size = -1, 0, 0
    while start < len(data):
        at, end = start, line_end(data, start)
        start = min(end + 1, len(data))
        while end > at and is_blank(data[end - 1]):
            end -= 1
        if end == at:
            continue
        keyword = (
            packed(data, at, end) if data[at] in (ord("S"), ord("A"), ord("C"), ord("R")) else 0
        )
        if keyword in (_SEQUENCE, _SCORE):
            entry += 1
            if entry == len(entries):
                return -1, -1
            tag = end
            while tag > at and not is_blank(data[tag - 1]):
                tag -= 1
            tag_size = end - tag
            for column in range(ENTRY_COLUMNS):
                entries[entry, column] = 0
            entries[entry, START], entries[entry, TAG], entries[entry, LINE_END] = at, tag, end
            entries[entry, END], entries[entry, FIRST_ROW] = start, row
            continue
        if entry < 0:
            continue
        entries[entry, END] = start
        stop = end - tag_size - 1
        if stop <= at or not is_blank(data[stop]):
            continue
        differences = 0
        for place in range(tag_size):
            differences |= data[stop + 1 + place] ^ data[tag + place]
        if differences:
            continue  # another job wrote into the same file, or the line is damaged
        if keyword in (_ANNOTATED, _ENDINGS, _NUMBERING):
            column = ENDINGS if keyword == _ENDINGS else NUMBERING
            column = ANNOTATED if keyword == _ANNOTATED else column
            entries[entry, column], entries[entry, column + 1] = next_token(data, at, stop)[1], stop
            continue
        if row == len(lines):
            return -1, -1
        while stop > at and is_blank(data[stop - 1]):
            stop -= 1
        if is_blank(data[at]) or ZERO <= data[at] <= NINE:
            if not _torsion_values(data, at, stop, entries[entry, ROWS] + 1, values):
                continue
            ca[row, 0], ca[row, 1], ca[row, 2] = values[3], values[4], values[5]
        else:
            if stop - at <= ATOM_WIDTH or (stop - at) % ATOM_WIDTH != 1:
                continue
            second = min(at + 1 + ATOM_WIDTH, stop - ATOM_WIDTH)  # an ion has one atom
            if not (
                _decode_atom(data, at + 1, bits, row) and _decode_atom(data, second, bits, row)
            ):
                continue
            entries[entry, BINARY_ROWS] += 1
        if not is_sound(ca, row):
            entries[entry, IS_GARBLED] = 1
        lines[row, 0], lines[row, 1] = at, stop
        entries[entry, ROWS] += 1
        row += 1
    return entry + 1, row


@kernel
def decode_atoms(data: Bytes, lines: Ints, sizes: Ints, atoms: Floats) -> None:
    """Fill the first `sizes` slots of each binary line's residue, where it has a sound atom."""
    listed = np.empty((ATOM_SLOTS + _SPARE_ATOMS, 3), np.float32)
    bits = listed.view(np.uint32)
    for row in range(len(lines)):
        start, count = lines[row, 0] + 1, (lines[row, 1] - lines[row, 0]) // ATOM_WIDTH
        for place in range(len(listed)):
            is_read = place < count and _decode_atom(data, start + ATOM_WIDTH * place, bits, place)
            if not (is_read and is_sound(listed, place)):
                listed[place, 0] = listed[place, 1] = listed[place, 2] = np.nan
        # CB is the first atom after O that is bonded to the C-alpha, whatever the patches.
        spare = 0
        for place in range(CB + _SPARE_ATOMS, CB - 1, -1):
            squares = 0.0
            for axis in range(3):
                squares += (listed[place, axis] - listed[CA, axis]) ** 2
            spare = place - CB if squares < _LONGEST_BOND**2 else spare
        for slot in range(sizes[row]):
            for axis in range(3):
                atoms[row, slot, axis] = listed[slot + spare * (slot >= CB), axis]
