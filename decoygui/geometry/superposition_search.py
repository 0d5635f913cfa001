"""The search over superpositions behind GDT and TM-score (Zhang and Skolnick, 2004).

Each seed is a stretch of the chain. Superpose on it, select the residues that land close, superpose
on those, and so on. Every score keeps its best value along the way. Eight seeds move at once, and
one that reaches a selection seen before is dropped, because its future is known.

A selection is held as its 4 x 4 sums (see `centred_covariance`), in a column of a 16-row queue.
"""

from typing import Any

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.geometry.lanes import WIDTH, larger, largest, load, splat, store, tally, where
from decoygui.geometry.quaternions import Matrix, best_motion, squared_gap
from decoygui.kernels import vector_kernel

SHORTEST_SEED = 4
_GOLDEN = 0.618034  # the fractions of its multiples spread evenly


@vector_kernel
def search_pairs(
    firsts: Floats,
    seconds: Floats,
    seeds: Ints,
    reaches: Floats,
    d0: float,
    stride: float,
    best: Floats,
    first_votes: Floats,
    second_votes: Floats,
) -> None:
    """Search each of the first structures against each of the second.

    Structures are (count, 3, residues in whole lanes), centred, with NaN where absent. `seeds` says
    how many span the whole chain, a half, a quarter and so on; the last kind is the shortest.
    `reaches` has the distance that counts as close in each round. A `stride` above 1 searches and
    counts on evenly spaced residues only, which differ from pair to pair. All residues get votes.

    `best` (firsts, seconds, 6) gets the most residues within 0.5, 1, 2, 4 and 8 A, and the largest
    TM sum. The votes (count, residues in whole lanes) gain one for each of the last four cutoffs
    that a residue meets in a pair's best single superposition. A `d0` of zero skips the first and
    last of the six.
    """
    length, capacity = firsts.shape[2], WIDTH
    for count in seeds:
        capacity += count
    pair = np.empty((length, 6), np.float32)
    weights = np.empty((length, WIDTH), np.float32)
    windows = np.empty((2, capacity), np.float32)
    queue = np.empty((16, capacity), np.float32)
    seen = np.empty((1, 1 << int(np.log2(4.0 * capacity * len(reaches)))), np.float32)
    kept = np.empty((19, WIDTH), np.float32)
    for first in range(len(firsts)):
        for second in range(len(seconds)):
            moving, fixed = firsts[first], seconds[second]
            shared = _gather(moving, fixed, stride, (first + second) * _GOLDEN % 1.0, pair)
            if shared == 0:
                continue
            waiting = _sow(pair, shared, seeds, windows, weights, queue)
            _search(pair, shared, waiting, reaches, d0, weights, queue, seen, kept)
            for score in range(6):
                best[first, second, score] = largest(load(kept, 12 + score, 0))
            totals = load(kept, 18, 0)
            winner = 0
            while kept[18, winner] < largest(totals):
                winner += 1
            motion = _motion_in(kept, winner)
            for at in range(0, length, WIDTH):
                gap = squared_gap(
                    motion,
                    (load(moving, 0, at), load(moving, 1, at), load(moving, 2, at)),
                    (load(fixed, 0, at), load(fixed, 1, at), load(fixed, 2, at)),
                )
                votes = (gap < 1.0) + (gap < 4.0) + (gap < 16.0) + (gap < 64.0)
                store(first_votes, first, at, load(first_votes, first, at) + votes)
                store(second_votes, second, at, load(second_votes, second, at) + votes)


@vector_kernel
def _gather(moving: Floats, fixed: Floats, stride: float, phase: float, pair: Floats) -> int:
    """Put the shared residues' six coordinates in the first rows of `pair`, and count them."""
    shared = 0
    for step in range(int(np.ceil(moving.shape[1] / stride - phase))):
        residue = min(int((step + phase) * stride), moving.shape[1] - 1)
        for axis in range(3):
            pair[shared, axis] = moving[axis, residue]
            pair[shared, axis + 3] = fixed[axis, residue]
        shared += moving[0, residue] + fixed[0, residue] < np.inf
    return shared


@vector_kernel
def _sow(
    pair: Floats, shared: int, seeds: Ints, windows: Floats, weights: Floats, queue: Floats
) -> int:
    """Queue the seeds, each kind spread evenly along the chain, and count them."""
    waiting = 0
    for kind in range(len(seeds)):
        size = shared >> kind
        is_last = size <= SHORTEST_SEED or kind == len(seeds) - 1
        if is_last:
            size = SHORTEST_SEED if shared > SHORTEST_SEED else shared
        room = shared - size + 1
        count = seeds[kind] if seeds[kind] < room else room
        for index in range(count):
            windows[0, waiting] = room * (2 * index + 1) // (2 * count)
            windows[1, waiting] = windows[0, waiting] + size
            waiting += 1
        if is_last:
            break
    store(windows, 0, waiting, splat(shared))
    store(windows, 1, waiting, splat(0))
    for at in range(0, waiting, WIDTH):
        starts, stops = load(windows, 0, at), load(windows, 1, at)
        low, high = int(largest(0.0 - starts)), int(largest(stops))
        for residue in range(-low, high):
            inside = where(residue < starts, 0.0, where(residue < stops, 1.0, 0.0))
            store(weights, residue, 0, inside)
        _sum_selection(pair, weights, queue, at, -low, high)
    return waiting


@vector_kernel
def _search(
    pair: Floats,
    shared: int,
    waiting: int,
    reaches: Floats,
    d0: float,
    weights: Floats,
    queue: Floats,
    seen: Floats,
    kept: Floats,
) -> None:
    """Leave in each lane of `kept` its best motion (12 rows), six scores, and that motion's GDT."""
    for at in range(0, seen.shape[1], WIDTH):
        store(seen, 0, at, splat(0))
    for row in range(len(kept)):
        store(kept, row, 0, splat(0))
    for turn in range(len(reaches)):
        # Spare lanes repeat the last selection.
        for row in range(16):
            store(queue, row, waiting, splat(queue[row, waiting - 1]))
        survivors = 0
        for at in range(0, waiting, WIDTH):
            motion = best_motion(_sums_in(queue, at))
            scores = _measure(pair, shared, motion, reaches[turn], d0, weights)
            for score in range(6):
                store(kept, 12 + score, 0, larger(load(kept, 12 + score, 0), scores[score]))
            total = scores[1] + scores[2] + scores[3] + scores[4]
            is_better = load(kept, 18, 0) < total
            store(kept, 18, 0, larger(load(kept, 18, 0), total))
            for row in range(12):
                store(kept, row, 0, where(is_better, motion[row], load(kept, row, 0)))
            if turn == len(reaches) - 1:
                continue

            # A plain 0 would have numba compile the function a second time.
            _sum_selection(pair, weights, queue, at, np.intp(0), shared)
            for column in range(at, at + WIDTH if at + WIDTH < waiting else waiting):
                mark = queue[3, column] + queue[13, column] + queue[15, column]
                slot = int(mark * 4096) & (seen.shape[1] - 1)
                if queue[15, column] >= 3 and seen[0, slot] != mark:
                    seen[0, slot] = mark
                    if survivors < column:
                        for row in range(16):
                            queue[row, survivors] = queue[row, column]
                    survivors += 1
        waiting = survivors
        if waiting == 0:
            break


@vector_kernel
def _measure(
    pair: Floats, shared: int, motion: Matrix, reach: float, d0: float, weights: Floats
) -> Matrix:
    """The six scores of a motion. `weights` marks the residues within reach."""
    half = one = two = four = eight = tally()
    tm_sum, scale, limit = splat(0), splat(d0 * d0), splat(reach * reach)
    for at in range(shared):
        moving = splat(pair[at, 0]), splat(pair[at, 1]), splat(pair[at, 2])
        gap = squared_gap(
            motion, moving, (splat(pair[at, 3]), splat(pair[at, 4]), splat(pair[at, 5]))
        )
        one += gap < 1.0
        two += gap < 4.0
        four += gap < 16.0
        eight += gap < 64.0
        if d0 > 0:
            half += gap < 0.25
            tm_sum += scale / (scale + gap)
        store(weights, at, 0, where(gap < limit, 1.0, 0.0))
    return splat(half), splat(one), splat(two), splat(four), splat(eight), tm_sum


@vector_kernel
def _sum_selection(
    pair: Floats, weights: Floats, queue: Floats, column: int, start: Any, stop: int
) -> None:
    # Two passes of eight sums each fit the processor's registers; one of sixteen does not.
    for half in range(2):
        a = b = c = d = e = f = g = h = splat(0)
        for at in range(start if start > 0 else 0, stop):
            weight = load(weights, at, 0)
            upper = weight * pair[at, 2 * half]
            lower = weight if half else weight * pair[at, 1]
            u, v, w = pair[at, 3], pair[at, 4], pair[at, 5]
            a, b, c, d = a + upper * u, b + upper * v, c + upper * w, d + upper
            e, f, g, h = e + lower * u, f + lower * v, g + lower * w, h + lower
        sums = a, b, c, d, e, f, g, h
        for row in range(8):
            store(queue, 8 * half + row, column, sums[row])


@vector_kernel
def _sums_in(queue: Floats, at: int) -> Matrix:
    x = load(queue, 0, at), load(queue, 1, at), load(queue, 2, at), load(queue, 3, at)
    y = load(queue, 4, at), load(queue, 5, at), load(queue, 6, at), load(queue, 7, at)
    z = load(queue, 8, at), load(queue, 9, at), load(queue, 10, at), load(queue, 11, at)
    one = load(queue, 12, at), load(queue, 13, at), load(queue, 14, at), load(queue, 15, at)
    return x + y + z + one


@vector_kernel
def _motion_in(kept: Floats, at: int) -> Matrix:
    x = splat(kept[0, at]), splat(kept[1, at]), splat(kept[2, at]), splat(kept[3, at])
    y = splat(kept[4, at]), splat(kept[5, at]), splat(kept[6, at]), splat(kept[7, at])
    z = splat(kept[8, at]), splat(kept[9, at]), splat(kept[10, at]), splat(kept[11, at])
    return x + y + z
