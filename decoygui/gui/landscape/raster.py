"""Hundreds of thousands of points as one image.

The costly step finds the point that lies on top in each pixel. It is kept while the view stands
still, so a new colouring costs one look-up a pixel, however many points there are.
"""

import math

import numpy as np
from PySide6.QtCore import QRectF

from decoygui.arrays import Floats, Ints


def cells(points: Floats, view: QRectF, width: int, height: int) -> tuple[Ints, Ints]:
    """Which of the (2, n) points are in view, and the cell of each, counted along the rows."""
    x = (points[0] - np.float32(view.left())) * np.float32(width / view.width())
    y = (points[1] - np.float32(view.top())) * np.float32(height / view.height())
    inside = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
    return inside, y[inside].astype(np.intp) * width + x[inside].astype(np.intp)


def topmost(points: Floats, view: QRectF, width: int, height: int, radius: float) -> Ints:
    """(height, width): one more than the last point whose disc covers each pixel, or 0."""
    inside, pixels = cells(points, view, width, height)
    centres = np.zeros(height * width, np.int32)
    np.maximum.at(centres, pixels, inside.astype(np.int32) + 1)
    return _discs(centres.reshape(height, width), radius)


def _discs(centres: Ints, radius: float) -> Ints:
    """A disc is a stack of runs, and each run is the one before it made wider."""
    discs, runs, reach = np.zeros_like(centres), centres.copy(), 0
    height = len(centres)
    for rise in range(min(int(radius), height - 1), -1, -1):
        while reach < int(math.sqrt(radius**2 - rise**2)):
            reach += 1
            np.maximum(runs[:, reach:], centres[:, :-reach], out=runs[:, reach:])
            np.maximum(runs[:, :-reach], centres[:, reach:], out=runs[:, :-reach])
        np.maximum(discs[rise:], runs[: height - rise], out=discs[rise:])
        np.maximum(discs[: height - rise], runs[rise:], out=discs[: height - rise])
    return discs


def counts(points: Floats, view: QRectF, width: int, height: int) -> Ints:
    """(height, width): how many points each cell holds."""
    _, found = cells(points, view, width, height)
    return np.bincount(found, minlength=width * height).reshape(height, width)
