"""A decoy's mean GDT_TS to the others: equation 2 of Nguyen, Shang and Xu (2014)."""

import threading
from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.columns import Better, Column, Role
from decoygui.geometry.gdt import QUICK, similarities
from decoygui.geometry.pairwise import rmsd_matrix
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.pool import Pool
from decoygui.scoring.scorer import Scorer, Scores
from decoygui.settings import setting

# Work is counted in pairs times residues. Either budget takes a few seconds of one core.
_EXACT_WORK = 6_000_000
_QUICK_WORK = 60_000_000
FEWEST_REFERENCES = 48
_MOST_REFERENCES = 512
_RIDGE = 0.02
_RMSD_SAMPLE = 768
_RMSD_SCALE = 4.0  # angstroms at which the proxy for GDT_TS is a half
_SLOPE_ROWS = 4000
_CHECKED = 16  # decoys and references whose pairs are searched both ways
STAGE = "Taking the consensus"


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
            count = self.references or min(max(affordable, FEWEST_REFERENCES), _MOST_REFERENCES)
            count = min(count, len(rows))
            whole, local = _from_references(pool, rows, count, job)
            how = f"to the pool's {len(rows)} distinct models, estimated from {count} of them"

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


def _from_references(pool: Pool, rows: Ints, count: int, job: Job) -> tuple[Floats, Floats]:
    length = len(pool.residues)
    sample = np.random.default_rng(0).permutation(len(rows))[: max(_RMSD_SAMPLE, 4 * count)]
    chosen, ca, mask = sample[:count], pool.ca[rows[sample]], pool.mask[rows[sample]]
    gdt, proxy = np.empty((2, len(rows), count), np.float32)
    local, mean_proxy = np.empty((len(rows), length), np.float32), np.empty(len(rows))
    effort = QUICK.within(_QUICK_WORK, len(rows) * count)

    def compare_with_references(part: slice) -> None:
        decoys = pool.ca[rows[part]], pool.mask[rows[part]]
        found = similarities(*decoys, ca[:count], mask[:count], length, effort)
        gdt[part], local[part] = found.gdt_ts, found.first_agreement / count
        closeness = np.fmax(_RMSD_SCALE / (_RMSD_SCALE + rmsd_matrix(*decoys, ca, mask)), 0)
        proxy[part], mean_proxy[part] = closeness[:, :count], closeness.mean(axis=1)

    job.stage(STAGE, len(rows))
    spread(compare_with_references, len(rows), 1 + 4_000_000 // (count * length), job)

    # RMSD is a hundred times cheaper, so we can see how far the references mislead about it, and
    # take off the share of that error that GDT_TS has too (a control variate).
    whole = _weighted_mean(gdt, chosen)
    others = np.setdiff1d(np.arange(len(rows)), chosen)
    if len(others):
        slope = _slope(gdt[others[:_SLOPE_ROWS]], proxy[others[:_SLOPE_ROWS]])
        whole[others] -= slope * (_weighted_mean(proxy, chosen) - mean_proxy)[others]
    whole *= _shortfall(pool, rows, chosen, gdt)
    return np.clip(whole, 0, pool.mask.mean(axis=1)[rows]), local


def _slope(gdt: Floats, proxy: Floats) -> float:
    """Of a pair's GDT_TS on its proxy, beyond what each of its two models brings to all pairs."""
    y, x = (each - each.mean(axis=0) for each in (gdt, proxy))
    y, x = (each - each.mean(axis=1, keepdims=True) for each in (y, x))
    return float(np.clip((x * y).sum() / ((x * x).sum() + 1e-6), 0, 2))


def _weighted_mean(gdt: Floats, chosen: Ints) -> Floats:
    """Each decoy's mean over the pool, from its (decoys, references) similarity to the chosen rows.

    Every reference has met the whole pool, so its own consensus is known. The weights are those
    that give the references theirs (Nystrom's method), which corrects for an unlucky sample.
    """
    count = len(chosen)
    known: Floats
    known, among = gdt.mean(axis=0, dtype=float), gdt[chosen].astype(float)
    if count == len(gdt):
        return np.take(known, np.argsort(chosen))
    # Only a reference meets itself among the references. Other decoys meet the one that stands
    # for their part of the pool, so that is what a reference is given too.
    share = min(len(gdt) // count, len(gdt) - 1)
    closest = np.array([np.partition(column, -share - 1)[-share - 1 :].sum() for column in gdt.T])
    stand_in = (closest - among.diagonal()) / share
    missed = known - (among.sum(axis=1) - among.diagonal() + stand_in) / count
    offset = missed.mean()
    normal = among.T @ among + _RIDGE * np.eye(count)
    weights = 1 / count + np.linalg.solve(normal, among.T @ (missed - offset))
    whole: Floats = np.einsum("mr,r->m", gdt, weights) + offset
    whole[chosen] = known
    return whole


def _shortfall(pool: Pool, rows: Ints, chosen: Ints, gdt: Floats) -> float:
    """How many times higher the thorough search scores than the quick one, on a sample."""
    sample = np.linspace(0, len(rows) - 1, min(len(rows), _CHECKED)).astype(int)
    firsts, seconds = rows[sample], rows[chosen[:_CHECKED]]
    sides = pool.ca[firsts], pool.mask[firsts], pool.ca[seconds], pool.mask[seconds]
    thorough = similarities(*sides, len(pool.residues)).gdt_ts.sum()
    quick = gdt[sample, :_CHECKED].sum(dtype=float)
    return float(thorough / quick) if quick else 1.0
