"""The loop that reads the atoms of one model in PDB form."""

from decoygui.arrays import Bytes, Floats, Ints
from decoygui.io.atom_table import ALPHA_CARBON
from decoygui.io.models import LARGEST_COORDINATE
from decoygui.io.scanning import MINUS, NINE, POINT, SPACE, ZERO, line_end, number, packed, word
from decoygui.kernels import step

NEEDED_COLUMNS = 54
_ELEMENT_COLUMN = 78
_LONGEST_LINE = 200  # more is lines run together, as where a crash left a hole in the file
_BYTE_ORDER_MARK = word("\ufeff")
_HETATM, _MODEL, _END, _ENDMDL = map(word, ("HETATM", "MODEL", "END", "ENDMDL"))
# How a scan went. An open model is sound, but no line closed it.
CLOSED, OPEN, CUT, BAD_LINE, GARBLED, FULL = range(6)


@step
def _coordinate(data: Bytes, at: int) -> float:
    """`number` for eight columns. The usual ``%8.3f`` is read with no branch to mispredict."""
    value, is_negative, has_begun, is_usual = 0, False, False, data[at + 4] == POINT
    for place in (0, 1, 2, 3, 5, 6, 7):
        character = data[at + place]
        is_digit, is_minus = (character >= ZERO) & (character <= NINE), character == MINUS
        is_usual &= is_digit | ((place < 3) & (not has_begun) & (is_minus | (character == SPACE)))
        has_begun |= character != SPACE
        is_negative |= is_minus
        value = value * 10 + is_digit * (character & 15)
    return (1.0 - 2.0 * is_negative) * value / 1000 if is_usual else number(data, at, at + 8)


@step
def scan(
    data: Bytes, start: int, every_atom: bool, labels: Ints, values: Floats
) -> tuple[int, int, int, int, int]:
    """Read one model's atoms, or only those named CA.

    Returns where its atoms' lines begin (-1 if it has none) and end, where the model ends, the
    number of rows filled, and how it went. Among every atom, what is not a number is left as NaN.
    """
    first, last, count, state, width = -1, -1, 0, OPEN, 0
    if packed(data, start, min(start + 3, len(data))) == _BYTE_ORDER_MARK:
        start += 3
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
                    end = at if kind == _MODEL else start
                    return first, last, end, count, CLOSED if state == OPEN else state
                is_stub = end == len(data) and data[at] in (ord("A"), ord("H"))
                if at == last and (is_stub or data[at] == 0):
                    state = CUT
                continue
        first = at if first < 0 else first
        if end == len(data) and end - at < (min(width, _ELEMENT_COLUMN) if at == last else 0) - 1:
            state = CUT
        last, width = start, end - at
        if not NEEDED_COLUMNS <= width < _LONGEST_LINE:
            state = CUT if end == len(data) else BAD_LINE
        if state != OPEN:
            continue
        is_wanted = every_atom or (
            (data[at + 13] == ord("A") or data[at + 14] == ord("A") or data[at + 15] == ord("A"))
            and packed(data, at + 12, at + 16) == ALPHA_CARBON
        )
        if not is_wanted and data[at + 34] == data[at + 42] == data[at + 50] == POINT:
            continue
        if count == len(labels):
            state = FULL
            continue
        for axis in range(3):
            field = at + 30 + 8 * axis
            values[count, axis] = _coordinate(data, field)
            if not abs(values[count, axis]) < LARGEST_COORDINATE:
                state = state if every_atom else GARBLED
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
