"""Straight paths through a map, and the decoys that lie along them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from decoygui.arrays import Floats, Ints

_OUTLIERS = 1  # percent at each end of an axis, which would otherwise take most of a walk's steps


@dataclass(frozen=True, eq=False)
class Line:
    """A segment in some of a map's axes. It says nothing of the others."""

    axes: tuple[int, ...]
    start: Floats  # (its axes,)
    end: Floats

    @classmethod
    def between(cls, axes: Iterable[int], start: ArrayLike, end: ArrayLike | None = None) -> Self:
        """With no end, it is one point."""
        return cls(
            tuple(axes), np.array(start, float), np.array(start if end is None else end, float)
        )

    @classmethod
    def along_axis(cls, codes: Floats, axis: int, through: Floats) -> Self:
        """Parallel to one axis of (decoys, axes) codes, from one side of the pool to the other."""
        start, end = through.astype(float), through.astype(float)
        start[axis], end[axis] = np.nanpercentile(codes[:, axis], [_OUTLIERS, 100 - _OUTLIERS])
        return cls(tuple(range(codes.shape[1])), start, end)

    def stations(self, steps: int) -> Floats:
        """(steps, its axes) evenly spaced points, with both ends."""
        return np.linspace(self.start, self.end, steps)

    def points(self, steps: int, elsewhere: Floats) -> Floats:
        """(steps, all axes) stations, held at the code `elsewhere` on the axes it leaves open."""
        points = np.tile(elsewhere.astype(float), (steps, 1))
        points[:, self.axes] = self.stations(steps)
        return points


def nearest_row(codes: Floats, point: Floats) -> int:
    return int(np.nanargmin(((codes - point) ** 2).sum(axis=1)))


def central_row(codes: Floats) -> int:
    """The decoy nearest to the median of each axis."""
    return nearest_row(codes, np.nanmedian(codes, axis=0))


def hop(codes: Floats, line: Line, steps: int) -> Ints:
    """The row nearest to each station, in the line's direction.

    A decoy is visited once, so a line that crosses empty ground gives fewer than `steps` rows.
    """
    seen = codes[:, line.axes]
    rows = [nearest_row(seen, station) for station in line.stations(steps)]
    return np.array(list(dict.fromkeys(rows)))


def deform(atoms: Floats, direction: Floats, amounts: Floats) -> Floats:
    """(amounts, residues, slots, 3) copies of one structure's atoms, pushed along a direction.

    Each residue moves whole, by an amount times its row of the (residues, 3) direction.
    """
    moved: Floats = atoms + amounts[:, None, None, None] * direction[:, None]
    return moved.astype(np.float32)
