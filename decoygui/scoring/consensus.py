"""A decoy's mean GDT_TS to the others: equation 2 of Nguyen, Shang and Xu (2014)."""

import threading
from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.columns import Better, Column, Role
from decoygui.geometry.gdt import similarities
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.pool import Pool
from decoygui.scoring.consensus_estimate import SAMPLE, STAGE, Plan, estimate
from decoygui.scoring.scorer import Scorer, Scores
from decoygui.settings import setting

_EXACT_WORK = 6_000_000  # pairs times residues; it takes a few seconds of one core


@dataclass
class Consensus(Scorer):
    """GDT_TS is normalised by the pool's length, so leaving residues out never pays."""

    exact: bool | None = setting(
        None, "Search all pairs thoroughly. By default, small pools do.", kind=bool, advanced=True
    )
    sample: int = setting(
        SAMPLE, "An estimate learns from this many decoys.", minimum=32, maximum=8192, advanced=True
    )

    def _predict(self, pool: Pool, job: Job) -> Scores:
        rows, length = pool.distinct, len(pool.residues)
        is_small = len(rows) * (len(rows) - 1) // 2 * length <= _EXACT_WORK
        how = f"to the pool's {len(rows)} distinct models"
        if self.exact or (self.exact is None and is_small) or len(rows) == 1:
            whole, local = _from_all_pairs(pool, rows, job)
        else:
            whole, local = estimate(pool, Plan.of(len(rows), length, self.sample), job)
            how += ", as an estimate"

        if len(rows) == 1:  # it would agree with itself fully
            whole, local = whole * np.nan, local * np.nan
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

    job.stage(STAGE, len(rows))
    spread(compare_with_later, len(rows), 1, job)
    return whole / (len(rows) * length), local / len(rows)
