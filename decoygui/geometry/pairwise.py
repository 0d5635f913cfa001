"""Least RMSD between many pairs, without finding the rotations (Theobald, 2005)."""

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.geometry.blocks import PRESENCE, homogeneous, in_blocks, point_in
from decoygui.geometry.lanes import WIDTH, Lanes, larger, largest, load, splat, sqrt, store, where
from decoygui.geometry.quaternions import (
    Matrix,
    best_motion,
    best_overlap,
    centred_covariance,
    squared_gap,
)
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.kernels import vector_kernel

_CHUNK_WORK = 20_000_000  # pairs times residues


def rmsd_matrix(
    first_ca: Floats,
    first_mask: Bools,
    second_ca: Floats,
    second_mask: Bools,
    least_overlap: float = 0.0,
    job: Job | None = None,
) -> Floats:
    """(firsts, seconds) least RMSD in angstroms, over the residues that each pair shares.

    It is NaN where they share none, or less than `least_overlap` of the longer one. The job's
    current stage advances by the number of firsts.
    """
    seconds = homogeneous(second_ca, second_mask)
    blocks = in_blocks(seconds)
    second_squares = np.einsum("brl,brl->bl", blocks, blocks).reshape(-1, 4, WIDTH)[:, :3].sum(1)
    matrix = np.empty((len(first_ca), len(blocks) * WIDTH), np.float32)
    counts = blocks[:, :, PRESENCE:].sum(axis=1)

    def fill(part: slice) -> None:
        firsts = homogeneous(first_ca[part], first_mask[part])
        squares = np.square(firsts[..., :3]).sum(axis=(1, 2))
        sizes = first_mask[part].sum(axis=1, dtype=np.float32)
        _fill(firsts, squares, sizes, blocks, second_squares, counts, least_overlap, matrix[part])

    chunk = int(np.clip(_CHUNK_WORK // max(second_mask.size, 1), WIDTH, 256))
    spread(fill, len(first_ca), chunk, job or Job())
    return matrix[:, : len(second_ca)]


@vector_kernel
def _fill(
    firsts: Floats,
    first_squares: Floats,
    first_sizes: Floats,
    blocks: Floats,
    block_squares: Floats,
    block_sizes: Floats,
    least_overlap: float,
    matrix: Floats,
) -> None:
    length = firsts.shape[1]
    for index in range(len(blocks)):
        block, sizes = blocks[index], load(block_sizes, index, 0)
        block_is_whole = largest(length - sizes) == 0
        for row in range(len(firsts)):
            first = firsts[row]
            xx, xy, xz, yx, yy, yz, zx, zy, zz = _products(first, block)
            if block_is_whole and first_sizes[row] == length:
                x = y = z = u = v = w = splat(0)
                count, squares = sizes, load(block_squares, index, 0) + first_squares[row]
            else:
                x, y, z, u, v, w, count, squares = _shared_sums(first, block)
            sums = xx, xy, xz, x, yx, yy, yz, y, zx, zy, zz, z, u, v, w, count
            overlap, norm, doubt = best_overlap(centred_covariance(sums))
            centring = (x * x + y * y + z * z + u * u + v * v + w * w) / larger(count, 1.0)
            residual = squares - centring - 2.0 * overlap * norm
            # For near copies that difference is mostly rounding, so measure them directly.
            if largest(1e-4 * squares + 100.0 * doubt * doubt * norm - residual) > 0:
                residual = _residual(first, block, best_motion(sums))
            needed = larger(least_overlap * larger(sizes, first_sizes[row]), 1.0)
            store(matrix, row, index * WIDTH, where(count < needed, np.nan, sqrt(residual / count)))


@vector_kernel
def _products(first: Floats, block: Floats) -> Matrix:
    xx = xy = xz = yx = yy = yz = zx = zy = zz = splat(0)
    for at in range(len(first)):
        x, y, z = first[at, 0], first[at, 1], first[at, 2]
        u, v, w = point_in(block, at)
        xx, xy, xz = xx + x * u, xy + x * v, xz + x * w
        yx, yy, yz = yx + y * u, yy + y * v, yz + y * w
        zx, zy, zz = zx + z * u, zy + z * v, zz + z * w
    return xx, xy, xz, yx, yy, yz, zx, zy, zz


@vector_kernel
def _shared_sums(first: Floats, block: Floats) -> Matrix:
    """Over the shared residues: each side's coordinates, their count, and all their squares."""
    xs = ys = zs = us = vs = ws = count = squares = splat(0)
    for at in range(len(first)):
        if first[at, 3] > 0:
            x, y, z = first[at, 0], first[at, 1], first[at, 2]
            u, v, w = point_in(block, at)
            has = load(block, at, PRESENCE)
            xs, ys, zs, count = xs + x * has, ys + y * has, zs + z * has, count + has
            us, vs, ws = us + u, vs + v, ws + w
            squares += (x * x + y * y + z * z) * has + u * u + v * v + w * w
    return xs, ys, zs, us, vs, ws, count, squares


@vector_kernel
def _residual(first: Floats, block: Floats, motion: Matrix) -> Lanes:
    total = splat(0)
    for at in range(len(first)):
        moving = splat(first[at, 0]), splat(first[at, 1]), splat(first[at, 2])
        is_shared = load(block, at, PRESENCE) * first[at, 3]
        total += is_shared * squared_gap(motion, moving, point_in(block, at))
    return total
