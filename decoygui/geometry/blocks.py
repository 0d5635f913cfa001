"""Models in blocks of eight, for kernels that give each model a lane."""

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.geometry.lanes import WIDTH, load, whole_lanes
from decoygui.geometry.quaternions import Matrix
from decoygui.kernels import vector_kernel

PRESENCE = 3 * WIDTH  # the column where a block says which of its models have a residue


def homogeneous(ca: Floats, mask: Bools) -> Floats:
    """(models, residues, 4): centred x, y, z and then 1, or four zeros for an absent residue."""
    points = np.zeros((*mask.shape, 4), np.float32)
    _centre(np.require(ca, np.float32, ["C", "W"]), np.require(mask, bool, ["C", "W"]), points)
    return points


@vector_kernel
def _centre(ca: Floats, mask: Bools, points: Floats) -> None:
    for model in range(len(ca)):
        x = y = z = count = 0.0
        for at in range(mask.shape[1]):
            if mask[model, at]:
                x, y, z = x + ca[model, at, 0], y + ca[model, at, 1], z + ca[model, at, 2]
                count += 1
        x, y, z = x / count, y / count, z / count
        for at in range(mask.shape[1]):
            if mask[model, at]:
                points[model, at, 0] = ca[model, at, 0] - x
                points[model, at, 1] = ca[model, at, 1] - y
                points[model, at, 2] = ca[model, at, 2] - z
                points[model, at, 3] = 1


def in_blocks(points: Floats) -> Floats:
    """Homogeneous points as (blocks, residues, 4 x WIDTH). The last model fills spare lanes."""
    rows = np.minimum(np.arange(whole_lanes(len(points))), len(points) - 1)
    stacked = points[rows].reshape(-1, WIDTH, points.shape[1] * 4).transpose(0, 2, 1)
    # Lanes load faster when they do not straddle cache lines, and numpy does not see to that.
    room = np.empty(stacked.size + WIDTH, np.float32)
    blocks = room[-room.ctypes.data // room.itemsize % WIDTH :][: stacked.size]
    blocks.reshape(stacked.shape)[:] = stacked
    return blocks.reshape(-1, points.shape[1], 4 * WIDTH)


@vector_kernel
def point_in(block: Floats, residue: int) -> Matrix:
    return load(block, residue, 0), load(block, residue, WIDTH), load(block, residue, 2 * WIDTH)
