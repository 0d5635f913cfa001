"""Least RMSD between many pairs, without finding the rotations (Theobald, 2005)."""

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.geometry.blocks import PRESENCE, homogeneous, in_blocks, point_in
from decoygui.geometry.lanes import (
    WIDTH,
    Lanes,
    larger,
    largest,
    load,
    splat,
    sqrt,
    store,
    where,
    whole_lanes,
)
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
    ca: Floats,
    mask: Bools,
    other_ca: Floats | None = None,
    other_mask: Bools | None = None,
    least_overlap: float = 0.0,
) -> Floats:
    """(models, others) least RMSD in angstroms, over the residues that each pair shares.

    With no others, it is between all pairs of the models. It is NaN where two share no residues,
    or less than `least_overlap` of the longer one's.
    """
    is_square = other_ca is None
    if other_ca is None or other_mask is None:
        other_ca, other_mask = ca, mask
    blocks = in_blocks(homogeneous(other_ca, other_mask))
    # Each block's sums of squares of x, y and z, and then its numbers of residues.
    totals = np.einsum("brl,brl->bl", blocks, blocks)
    matrix = np.empty((len(ca), len(blocks) * WIDTH), np.float32)

    def fill(part: slice) -> None:
        firsts = homogeneous(ca[part], mask[part])
        first_totals = np.einsum("mrx,mrx->mx", firsts, firsts)
        start = part.start // WIDTH if is_square else 0
        _fill(firsts, first_totals, blocks, totals, start, float(least_overlap), matrix[part])
        if is_square:
            matrix[part.stop :, part] = matrix[part, part.stop : len(ca)].T

    chunk = whole_lanes(min(1 + _CHUNK_WORK // max(other_mask.size, 1), 256))
    spread(fill, len(ca), chunk, Job())
    return matrix[:, : len(other_ca)]


@vector_kernel
def _fill(
    firsts: Floats,
    first_totals: Floats,
    blocks: Floats,
    block_totals: Floats,
    start: int,
    least_overlap: float,
    matrix: Floats,
) -> None:
    length = firsts.shape[1]
    for index in range(start, len(blocks)):
        block, sizes = blocks[index], load(block_totals, index, PRESENCE)
        block_is_whole = largest(length - sizes) == 0
        x, y, z = point_in(block_totals, index)
        block_squares = x + y + z
        for row in range(len(firsts)):
            first, size = firsts[row], first_totals[row, 3]
            xx, xy, xz, yx, yy, yz, zx, zy, zz = _products(first, block)
            if block_is_whole and size == length:
                x = y = z = u = v = w = splat(0)
                own_squares = first_totals[row, 0] + first_totals[row, 1] + first_totals[row, 2]
                count, squares = sizes, block_squares + own_squares
            else:
                x, y, z, u, v, w, count, squares = _shared_sums(first, block)
            sums = xx, xy, xz, x, yx, yy, yz, y, zx, zy, zz, z, u, v, w, count
            overlap, norm = best_overlap(centred_covariance(sums))
            centring = (x * x + y * y + z * z + u * u + v * v + w * w) / larger(count, 1.0)
            residual = squares - centring - 2.0 * overlap * norm
            # For near copies that difference is mostly rounding, so measure them directly.
            if largest(1e-4 * squares - residual) > 0:
                direct, bound = (
                    _residual(first, block, best_motion(sums)),
                    residual + 1e-6 * squares,
                )
                residual = where(direct < bound, direct, larger(residual, 0.0))
            needed = larger(least_overlap * larger(sizes, size), 1.0)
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
