"""A decoy's mean GDT_TS to the others: equation 2 of Nguyen, Shang and Xu (2014)."""

import threading
from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.columns import Better, Column, Role
from decoygui.geometry.gdt import QUICK, similarities
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.pool import Pool
from decoygui.scoring.scorer import Scorer, Scores
from decoygui.settings import setting

# Work is counted in pairs times residues. Either budget takes a few seconds of one core.
_EXACT_WORK = 6_000_000
_QUICK_WORK = 60_000_000
_FEWEST_REFERENCES = 64
_MOST_REFERENCES = 512
_RIDGE = 0.02
_STAGE = "Taking the consensus"


@dataclass
class Consensus(Scorer):
    """GDT_TS is normalised by the pool's length, so leaving residues out never pays."""

    exact: bool | None = setting(
        None, "Search all pairs thoroughly. By default, small pools do.", kind=bool, advanced=True
    )
    references: int | None = setting(
        None,
        "Estimate from this many reference decoys. By default, as many as are quick.",
        kind=int,
        minimum=1,
        maximum=4096,
        advanced=True,
    )

    def _predict(self, pool: Pool, job: Job) -> Scores:
        rows, length = pool.distinct, len(pool.residues)
        is_small = len(rows) * (len(rows) - 1) // 2 * length <= _EXACT_WORK
        if self.exact or (self.exact is None and self.references is None and is_small):
            whole, local = _from_all_pairs(pool, rows, job)
            how = f"to the pool's {len(rows)} distinct models"
        else:
            affordable = _QUICK_WORK // (len(rows) * length)
            count = self.references or min(max(affordable, _FEWEST_REFERENCES), _MOST_REFERENCES)
            count = min(count, len(rows))
            whole, local = _from_references(pool, rows, count, job)
            how = f"to the pool's {len(rows)} distinct models, estimated from {count} of them"

        if len(rows) < len(pool):
            places = np.searchsorted(rows, pool.first_copy)
            whole, local = whole[places], local[places]
        local[~pool.mask] = np.nan
        origins = f"Mean GDT_TS {how}.", f"Mean share of GDT_TS's cutoffs that it meets {how}."
        columns = [
            Column("consensus", values, Role.SCORE, Better.HIGHER, origin=origin)
            for values, origin in zip((whole, local), origins, strict=True)
        ]
        return Scores(whole, columns)


def _from_all_pairs(pool: Pool, rows: Ints, job: Job) -> tuple[Floats, Floats]:
    ca, mask, length = pool.ca[rows], pool.mask[rows], len(pool.residues)
    # Each model meets itself at every residue. The sums are of whole quarters, so they are exact,
    # and the order in which threads add to them does not matter.
    whole, local = mask.sum(axis=1, dtype=float), mask.astype(np.float32)
    adding = threading.Lock()

    def compare_with_later(part: slice) -> None:
        later = slice(part.stop, None)
        found = similarities(ca[part], mask[part], ca[later], mask[later], length)
        residues = np.round(4 * length * found.gdt_ts[0]) / 4
        with adding:
            whole[part] += residues.sum()
            whole[later] += residues
            local[part] += found.first_agreement
            local[later] += found.second_agreement

    job.stage(_STAGE, len(rows))
    spread(compare_with_later, len(rows), 1, job)
    return whole / (len(rows) * length), local / len(rows)


def _from_references(pool: Pool, rows: Ints, count: int, job: Job) -> tuple[Floats, Floats]:
    length = len(pool.residues)
    chosen = np.random.default_rng(0).choice(len(rows), count, replace=False)
    references = pool.ca[rows[chosen]], pool.mask[rows[chosen]]
    gdt = np.empty((len(rows), count), np.float32)
    local = np.empty((len(rows), length), np.float32)

    def compare_with_references(part: slice) -> None:
        found = similarities(pool.ca[rows[part]], pool.mask[rows[part]], *references, length, QUICK)
        gdt[part], local[part] = found.gdt_ts, found.first_agreement / count

    job.stage(_STAGE, len(rows))
    spread(compare_with_references, len(rows), 1 + 2_000_000 // (count * length), job)

    # Every reference has met the whole pool, so its own consensus is known. Find the weights that
    # give the references theirs, and use them for all (Nystrom's method).
    known, among = gdt.mean(axis=0, dtype=float), gdt[chosen].astype(float)
    even = np.full(count, 1 / count)
    normal = among.T @ among + _RIDGE * np.eye(count)
    weights = even + np.linalg.solve(normal, among.T @ (known - among @ even))
    whole = np.einsum("mr,r->m", gdt, weights)
    whole[chosen] = known
    return np.clip(whole, 0, 1), local
