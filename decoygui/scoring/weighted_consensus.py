"""Consensus in which the models that look best on their own have the most say.

If the native resembles model j with probability w[j], and as closely as j's predicted quality q[j],
then model i can expect a GDT_TS of about sum(w[j] * q[j] * GDT_TS(i, j)). The root of
q is used, because the model that looks best is seldom as far from the usual as it looks.
"""

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.geometry.gdt import QUICK, similarities
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.pool import Pool

TEMPERATURE = 0.04  # a model predicted this much better has e times the say

_WORK = 40_000_000  # pairs times residues
_REFERENCES = 24, 256


def weighted_consensus(pool: Pool, rows: Ints, quality: Floats, job: Job) -> Floats:
    """`quality` is (rows,), and NaN for a model that has no say. At least one has."""
    length = len(pool.residues)
    say = np.nan_to_num(np.exp((quality - np.nanmax(quality)) / TEMPERATURE))
    say, quality = say / say.sum(), np.sqrt(np.nan_to_num(quality).clip(0))
    chosen, shares = _references(say, int(np.clip(_WORK // (len(rows) * length), *_REFERENCES)))
    references = pool.ca[rows[chosen]], pool.mask[rows[chosen]]
    effort = QUICK.within(_WORK, len(rows) * len(chosen))

    def compare(part: slice) -> Floats:
        some = pool.ca[rows[part]], pool.mask[rows[part]]
        return similarities(*some, *references, length, effort).gdt_ts.astype(np.float32)

    job.stage("Comparing with the best-looking models", len(rows))
    gdt = np.concatenate(spread(compare, len(rows), 1 + 2_000_000 // (len(chosen) * length), job))

    # Being drawn as a reference must not help a model, so its likeness to itself is counted apart.
    gdt[chosen, np.arange(len(chosen))] = 0
    heard = np.ones(len(rows))
    heard[chosen] -= shares
    rest = (1 - say) / np.maximum(heard, 1e-12)
    own = say * quality * pool.mask[rows].mean(axis=1)
    return np.asarray(own + np.einsum("mr,r->m", gdt, shares * quality[chosen]) * rest)


def _references(say: Floats, count: int) -> tuple[Ints, Floats]:
    """All that have a say, or else a systematic sample in proportion to it."""
    if np.count_nonzero(say) <= count:
        return np.flatnonzero(say), say[say > 0]
    order = np.argsort(-say, kind="stable")
    drawn = order[np.searchsorted(np.cumsum(say[order]), (np.arange(count) + 0.5) / count)]
    chosen, times = np.unique(drawn, return_counts=True)
    return chosen, times / count
