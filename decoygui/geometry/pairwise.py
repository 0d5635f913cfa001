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
    NEWTON_STEPS,
    SETTLED,
    Matrix,
    best_motion,
    centred_covariance,
    characteristic,
    newton_step,
    squared_gap,
)
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.kernels import vector_kernel

_CHUNK_WORK = 20_000_000  # pairs times residues

# Where the kernel keeps what it knows of eight pairs, in a row of its state.
_MINORS, _DETERMINANT, _GUESS, _STEP, _TOLERANCE = range(0, 5 * WIDTH, WIDTH)
_NORM, _COUNT, _SQUARES, _ABOUT_CENTRES = range(5 * WIDTH, 9 * WIDTH, WIDTH)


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

    chunk = whole_lanes(min(1 + _CHUNK_WORK // max(other_mask.size, 1), 128))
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
    """Each stage is its own short loop over the rows, so the processor overlaps their waits."""
    length, rows = firsts.shape[1], len(firsts)
    state = np.empty((rows, 9 * WIDTH), np.float32)
    for index in range(start, len(blocks)):
        block, sizes = blocks[index], load(block_totals, index, PRESENCE)
        x, y, z = point_in(block_totals, index)
        block_squares, block_is_whole = x + y + z, largest(length - sizes) == 0
        for row in range(rows):
            if block_is_whole and first_totals[row, 3] == length:
                covariance, count = _products(firsts[row], block), sizes
                own_squares = first_totals[row, 0] + first_totals[row, 1] + first_totals[row, 2]
                squares = about_centres = block_squares + own_squares
            else:
                sums, squares, about_centres = _shared_sums(firsts[row], block)
                covariance, count = centred_covariance(sums), sums[15]
            norm, minors, determinant, guess = characteristic(covariance)
            known = (
                minors,
                determinant,
                guess,
                guess,
                SETTLED * guess,
                norm,
                count,
                squares,
                about_centres,
            )
            for place in range(9):
                store(state, row, place * WIDTH, known[place])

        for _ in range(NEWTON_STEPS):
            unsettled = splat(0)
            for row in range(rows):
                minors, determinant = load(state, row, _MINORS), load(state, row, _DETERMINANT)
                guess = load(state, row, _GUESS)
                step = newton_step(minors, determinant, guess, load(state, row, _STEP))
                store(state, row, _GUESS, guess - step)
                store(state, row, _STEP, step)
                unsettled = larger(unsettled, step - load(state, row, _TOLERANCE))
            if largest(unsettled) == 0:
                break

        for row in range(rows):
            overlap = (1.0 + load(state, row, _GUESS)) * load(state, row, _NORM)
            residual = load(state, row, _ABOUT_CENTRES) - 2.0 * overlap
            count, squares = load(state, row, _COUNT), load(state, row, _SQUARES)
            # For near copies that difference is mostly rounding, so measure them directly.
            if largest(1e-4 * squares - residual) > 0:
                direct = _direct_residual(firsts[row], block)
                residual = where(direct < residual + 1e-6 * squares, direct, larger(residual, 0.0))
            needed = larger(least_overlap * larger(sizes, first_totals[row, 3]), 1.0)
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
def _shared_sums(first: Floats, block: Floats) -> tuple[Matrix, Lanes, Lanes]:
    """The 4 x 4 sums over the shared residues, and the sum of their squared coordinates about the
    models' centres and about their own.
    """
    xs = ys = zs = us = vs = ws = count = squares = splat(0)
    for at in range(len(first)):
        if first[at, 3] > 0:
            x, y, z = first[at, 0], first[at, 1], first[at, 2]
            u, v, w = point_in(block, at)
            has = load(block, at, PRESENCE)
            xs, ys, zs, count = xs + x * has, ys + y * has, zs + z * has, count + has
            us, vs, ws = us + u, vs + v, ws + w
            squares += (x * x + y * y + z * z) * has + u * u + v * v + w * w
    xx, xy, xz, yx, yy, yz, zx, zy, zz = _products(first, block)
    sums = xx, xy, xz, xs, yx, yy, yz, ys, zx, zy, zz, zs, us, vs, ws, count
    offsets = xs * xs + ys * ys + zs * zs + us * us + vs * vs + ws * ws
    return sums, squares, squares - offsets / larger(count, 1.0)


@vector_kernel
def _direct_residual(first: Floats, block: Floats) -> Lanes:
    motion, total = best_motion(_shared_sums(first, block)[0]), splat(0)
    for at in range(len(first)):
        moving = splat(first[at, 0]), splat(first[at, 1]), splat(first[at, 2])
        is_shared = load(block, at, PRESENCE) * first[at, 3]
        total += is_shared * squared_gap(motion, moving, point_in(block, at))
    return total
