"""The steps that the text scanners share. None reads outside ``data[start:end]``."""

from typing import Any

import numpy as np
from numba import types

from decoygui.arrays import Bytes, Floats
from decoygui.io.models import LARGEST_COORDINATE
from decoygui.kernels import step

TAB, LINE_FEED, RETURN, SPACE = b"\t\n\r "
PLUS, MINUS, POINT, ZERO, NINE = b"+-.09"

_memchr: Any = types.ExternalFunction("memchr", types.intp(types.intp, types.intc, types.intp))


def word(text: str) -> int:
    """Up to seven characters as one integer, as `packed` gives them."""
    return int.from_bytes(text.encode())


def spelled(code: int) -> str:
    return int(code).to_bytes(8).lstrip(b"\0").decode("latin-1")


@step
def is_blank(character: int) -> bool:
    """Other control characters are damage: as blanks, they could hide a minus sign."""
    return character <= SPACE and (character == SPACE or TAB <= character <= RETURN)


@step
def is_sound(points: Floats, row: int) -> bool:
    """Whether the row starts with three numbers that can be coordinates."""
    x, y, z = abs(points[row, 0]), abs(points[row, 1]), abs(points[row, 2])
    return bool(x < LARGEST_COORDINATE and y < LARGEST_COORDINATE and z < LARGEST_COORDINATE)


@step
def line_end(data: Bytes, start: int) -> int:
    """Where the next line feed is, or the end of the data."""
    address = np.intp(data.ctypes.data)
    found = _memchr(address + start, LINE_FEED, len(data) - start)
    return int(found - address) if found else len(data)


@step
def packed(data: Bytes, start: int, end: int) -> int:
    """The first seven characters, without their blanks, as one integer."""
    code = 0
    for at in range(start, min(end, start + 7)):
        if data[at] > SPACE:
            code = code << 8 | data[at]
    return code


@step
def next_token(data: Bytes, start: int, end: int) -> tuple[int, int]:
    """The bounds of the next run of visible characters. They are equal if there is none."""
    while start < end and is_blank(data[start]):
        start += 1
    stop = start
    while stop < end and not is_blank(data[stop]):
        stop += 1
    return start, stop


@step
def number(data: Bytes, start: int, end: int) -> float:
    """The one decimal number that fills the field, blanks aside, or else NaN."""
    while start < end and is_blank(data[start]):
        start += 1
    while start < end and is_blank(data[end - 1]):
        end -= 1
    sign = 1.0
    if start < end and (data[start] == MINUS or data[start] == PLUS):
        sign = -1.0 if data[start] == MINUS else 1.0
        start += 1
    digits, value, scale, past_point = 0, 0.0, 1.0, False
    for at in range(start, end):
        if ZERO <= data[at] <= NINE:
            digits += 1
            value = value * 10 + (data[at] - ZERO)
            scale *= 10 if past_point else 1
        elif data[at] == POINT and not past_point:
            past_point = True
        elif data[at] | 32 == ord("e") and digits and 2 < end - at < 6:
            power = 0
            for digit in range(at + 2, end):
                if not ZERO <= data[digit] <= NINE:
                    return np.nan
                power = power * 10 + data[digit] - ZERO
            if data[at + 1] != MINUS and data[at + 1] != PLUS:
                return np.nan
            scale *= 10.0 ** float(power if data[at + 1] == MINUS else -power)
            break
        else:
            return np.nan
    return sign * value / scale if digits else np.nan
