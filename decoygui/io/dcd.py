"""The trajectories of CHARMM, NAMD and OpenMM: Fortran records of x, of y and of z.

biotraj is not used: on a killed job's file it writes a warning into our standard output, and drops
the last frame without a reason.
"""

import struct
from collections.abc import Iterator

import numpy as np

from decoygui.arrays import Floats
from decoygui.io.models import CUT_SHORT
from decoygui.io.sources import BadFile, Source

MAGIC = b"CORD"  # after the first record's length

_CONTROL_BYTES, _CELL_BYTES = 92, 56  # each with its length before and after


class Dcd:
    def __init__(self, head: bytes) -> None:
        self._order = order = "<" if head[0] else ">"
        try:
            *control, _, title_bytes = struct.unpack_from(f"{order}20iII", head, 8)
            count_at = _CONTROL_BYTES + title_bytes + 8
            _, atom_count, _ = struct.unpack_from(f"{order}3I", head, count_at)
        except struct.error:
            raise BadFile(CUT_SHORT) from None
        is_charmm = control[19] != 0
        if control[8] or (is_charmm and control[11]):
            raise BadFile("It has fixed atoms or a fourth dimension. Save it again without them.")
        self.atom_count: int = atom_count
        self._start = count_at + 12
        self._cell_bytes = _CELL_BYTES if is_charmm and control[10] else 0

    def spans(self, source: Source) -> Iterator[tuple[int, int]]:
        """Where each frame starts, and its size. A killed job leaves the header's count wrong."""
        size = self._cell_bytes + 12 * (self.atom_count + 2)
        return ((start, size) for start in range(self._start, source.length(), size))

    def decode(self, frame: bytes, count: int) -> tuple[Floats, Floats]:
        """The first `count` atoms, and the box's three vectors, in angstroms."""
        records = np.frombuffer(frame, f"{self._order}u4", offset=self._cell_bytes).reshape(3, -1)
        if (records[:, [0, -1]] != 4 * self.atom_count).any():
            raise BadFile("Its records are out of step, so it is damaged.")
        return records[:, 1 : count + 1].view(f"{self._order}f4").T.astype(float), self._box(frame)

    def _box(self, frame: bytes) -> Floats:
        if not self._cell_bytes:
            return np.zeros((3, 3))
        a, gamma, b, beta, alpha, c = struct.unpack_from(f"{self._order}6d", frame, 4)
        angles = np.array([alpha, beta, gamma])
        are_cosines = np.abs(angles).max() <= 1
        cos_alpha, cos_beta, cos_gamma = angles if are_cosines else np.cos(np.radians(angles))
        sin_gamma = np.sqrt(1 - cos_gamma**2)
        lean = (cos_alpha - cos_beta * cos_gamma) / sin_gamma
        third = cos_beta, lean, np.sqrt(1 - cos_beta**2 - lean**2)
        return np.multiply([(1, 0, 0), (cos_gamma, sin_gamma, 0), third], [[a], [b], [c]])
