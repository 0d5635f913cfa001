"""GROMACS's compressed trajectories.

The usual C decoder, as biotraj 1.2 ships it, can crash the process on one wrong byte in a frame's
header. This one checks every bound, and decodes a frame only as far as the protein goes.
"""

import math
import struct
from collections.abc import Iterator

import numpy as np

from decoygui.arrays import Bytes, Floats, Ints
from decoygui.io.sources import BadFile, Source
from decoygui.kernels import kernel

MAGIC = struct.pack(">i", 1995)

# Magic number, atoms, step, time, box, atoms again, precision, least and greatest coordinates,
# the first index into _RANGES, and the number of bytes that follow.
_HEADER = struct.Struct(">4sI8x9fIf3i3iiI")
_ANGSTROMS = 10  # in a nanometre
_DAMAGED = "Its compressed coordinates are damaged."

# The format's table: three numbers below _RANGES[n] fit in n bits together.
_FIRST_RANGE = 9
_RANGES = np.array([int(2 ** (bits / 3) + 1e-6) for bits in range(73)])
_RANGES[[37, 57, 69]] = 5060, 524287, 8388607


class Xtc:
    def __init__(self, head: bytes) -> None:
        self.atom_count = int.from_bytes(head[4:8])
        if self.atom_count < 10:
            raise BadFile("It has fewer than ten atoms.")

    def spans(self, source: Source) -> Iterator[tuple[int, int]]:
        """Where each frame starts, and its size. The last may reach past the end of the file."""
        start = 0
        while header := source.read(start, _HEADER.size):
            if not MAGIC.startswith(header[:4]):
                raise BadFile("It is damaged part of the way through. Earlier frames were read.")
            size = _HEADER.size + (int.from_bytes(header[_HEADER.size - 4 :]) + 3) // 4 * 4
            yield start, size
            start += size

    def decode(self, frame: bytes, count: int) -> tuple[Floats, Floats]:
        """The first `count` atoms, and the box's three vectors, in angstroms."""
        _, atoms, *box, repeated, precision, x0, y0, z0, x1, y1, z1, first, _ = _HEADER.unpack_from(
            frame
        )
        sizes = x1 - x0 + 1, y1 - y0 + 1, z1 - z0 + 1
        if not (atoms == repeated == self.atom_count and precision > 0 and min(sizes) > 0):
            raise BadFile(_DAMAGED)
        points = np.empty((count + 10, 3), np.int64)  # a run of atoms may pass the last one wanted
        data = np.frombuffer(frame, np.uint8, offset=_HEADER.size)
        is_packed = max(sizes) < 2**24
        widths = [math.prod(sizes)] if is_packed else sizes
        bits = np.array([size.bit_length() for size in widths])
        is_whole = _unpack(data, np.array(sizes), bits, first, count, points)
        if not is_whole or ((points[:count] < 0) | (points[:count] >= sizes)).any():
            raise BadFile(_DAMAGED)
        positions = (points[:count] + np.array([x0, y0, z0])) * (_ANGSTROMS / precision)
        return positions, np.reshape(box, (3, 3)) * _ANGSTROMS


@kernel
def _take(data: Bytes, at: int, count: int) -> int:
    """`count` bits from bit `at` on, high bit first. Past the end they are zero."""
    value, last = 0, (at + count + 7) >> 3
    for byte in range(at >> 3, last):
        value = value << 8 | (data[byte] if byte < len(data) else 0)
    return value >> (8 * last - at - count) & ((1 << count) - 1)


@kernel
def _triple(data: Bytes, at: int, bits: int, second: int, third: int) -> tuple[int, int, int]:
    """Three numbers stored as one of up to 72 bits, whose low byte comes first."""
    low = high = 0
    for shift in range(0, bits, 8):
        byte = _take(data, at + shift, min(8, bits - shift))
        if shift < 32:
            low |= byte << shift
        else:
            high |= byte << shift - 32
    rest = high % third << 32 | low
    others = (high // third << 32) + rest // third
    return others // second, others % second, rest % third


@kernel
def _unpack(data: Bytes, sizes: Ints, bits: Ints, small: int, count: int, points: Ints) -> bool:
    """Each atom that is stored in full may be followed by a run of small steps."""
    at, row, run = int(np.int64(0)), 0, 0
    while row < count:
        if not _FIRST_RANGE <= small < len(_RANGES):
            return False
        if len(bits) == 1:
            x, y, z = _triple(data, at, bits[0], sizes[1], sizes[2])
        else:
            x, y = _take(data, at, bits[0]), _take(data, at + bits[0], bits[1])
            z = _take(data, at + bits[0] + bits[1], bits[2])
        at += bits.sum() + 1
        change = 0
        if _take(data, at - 1, int(np.int64(1))):
            code = _take(data, at, int(np.int64(5)))
            at, run, change = at + 5, code // 3, code % 3 - 1
        # The first of a run is stored after its neighbour, which packs water better.
        place = row + (run > 0)
        points[place, 0], points[place, 1], points[place, 2] = x, y, z
        span = _RANGES[small]
        for step in range(run):
            dx, dy, dz = _triple(data, at, small, span, span)
            x, y, z = x + dx - span // 2, y + dy - span // 2, z + dz - span // 2
            at, place = at + small, row + step + (step > 0)
            points[place, 0], points[place, 1], points[place, 2] = x, y, z
        row, small = row + 1 + run, small + change
    return bool(at <= 8 * len(data))
