"""Consensus in linear time.

A sample of the pool meets itself, which gives its members their consensus. A ridge regression
learns that from their likeness to a few references, and then gives it for all the other models.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.geometry.gdt import QUICK, THOROUGH, Effort, similarities
from decoygui.geometry.pairwise import rmsd_matrix
from decoygui.jobs.job import Job
from decoygui.jobs.quiet import Quiet
from decoygui.jobs.threads import spread
from decoygui.pool import Pool
from decoygui.scoring.scorer import Scores

STAGE = "Taking the consensus"
SAMPLE = 768

_WORK = 60_000_000  # pairs times residues; it takes a few seconds of one core
_CHUNK_WORK = 4_000_000
_FAIR = Effort((1, 2, 5, 8, 0, 0), 4, is_gdt_ts_only=True)  # between the quick and the thorough
_FAIR_PARTNERS = 64
_THOROUGH_PARTNERS = 16
_RMSD_SCALE = 4.0  # angstroms at which two models are half alike
_RIDGE = 0.05
_STRESS = 30  # on the means among the features, so that the ridge hardly holds them back


@dataclass(frozen=True)
class Plan:
    """The references are the first of the sample. RMSD is forty times cheaper, so it has more."""

    sample: int
    gdt_references: int
    rmsd_references: int
    effort: Effort

    @classmethod
    def of(cls, models: int, length: int, sample: int = SAMPLE) -> Self:
        affordable = _WORK // (models * length)
        count = min(int(np.clip(affordable, sample // 16, sample // 4)), models)
        effort = QUICK.within(_WORK, models * count)
        return cls(min(sample, models), count, max(count, sample // 6), effort)

    def sampled(self, models: int) -> Ints:
        return np.random.default_rng(0).permutation(models)[: self.sample]


def estimate(pool: Pool, plan: Plan, job: Job) -> tuple[Floats, Floats]:
    """(models,) and (models, residues) for the pool's distinct models, of which it has several.

    Where that takes long, `Scores` that go by RMSD alone are published first.
    """
    rows, length, count = pool.distinct, len(pool.residues), plan.gdt_references
    places, coverage = plan.sampled(len(rows)), pool.mask.mean(axis=1)[rows]
    sample, firsts = rows[places], rows[places[: plan.rmsd_references]]
    features = np.empty((len(rows), len(firsts) + count + 3), np.float32)
    by_rmsd, by_gdt = np.hsplit(features, [len(firsts) + 2])
    local = np.empty((len(rows), length), np.float32)

    def measure_rmsd(part: slice) -> None:
        rmsd = rmsd_matrix(*_sides(pool, rows[part], firsts))
        near = np.fmax(_RMSD_SCALE / (_RMSD_SCALE + rmsd), 0) * coverage[part, None]
        by_rmsd[part] = _with_means(near, near[:, :count])

    def measure_gdt(part: slice) -> None:
        found = similarities(*_sides(pool, rows[part], firsts[:count]), length, plan.effort)
        by_gdt[part], local[part] = _with_means(found.gdt_ts), found.first_agreement / count

    def consensus_by(features: Floats) -> Floats:
        others = np.clip(_regressed(features, among, places, len(firsts)), 0, coverage)
        return np.asarray((coverage + (len(rows) - 1) * others) / len(rows))

    job.stage("Comparing a sample of the models", len(sample))
    among = _among(pool, sample, job)
    spread(measure_rmsd, len(rows), 1 + _CHUNK_WORK // (count * length), Quiet(job))
    if len(rows) * count * length > _WORK:
        job.publish(Scores(consensus_by(by_rmsd)[np.searchsorted(rows, pool.first_copy)]))
    job.stage(STAGE, len(rows))
    spread(measure_gdt, len(rows), 1 + _CHUNK_WORK // (count * length), job)
    return consensus_by(features), local


def _with_means(likeness: Floats, *parts: Floats) -> Floats:
    return np.column_stack(
        [likeness, *(_STRESS * each.mean(axis=1) for each in (likeness, *parts))]
    )


def _regressed(features: Floats, among: Floats, places: Ints, references: int) -> Floats:
    """Each model's mean GDT_TS to the others. The sample lies at these `places` among them."""
    others = np.empty(len(features))
    if len(places) == len(features):
        others[places] = among.sum(axis=1) / (len(places) - 1)
        return others
    lessons = features[places[references:]]  # a reference finds itself among the features
    centre = lessons.mean(axis=0, dtype=float)
    centred = lessons - centre
    fit = np.linalg.solve(centred.T @ centred + _RIDGE * np.eye(len(centre)), centred.T)
    # These shares make the lessons stand for the pool, however unlucky the sample is.
    shares = 1 / len(lessons) + (features.mean(axis=0, dtype=float) - centre) @ fit
    known = among[:, references:] @ shares
    known[references:] /= 1 - shares
    weights = fit @ known[references:]
    others[:] = np.einsum("mf,f->m", features, weights) - centre @ weights
    others += known[references:].mean()
    others[places] = known
    return others


def _among(pool: Pool, sample: Ints, job: Job) -> Floats:
    """(sample, sample) GDT_TS, with a diagonal of zeros.

    All pairs get the quick search. A few get a better one, which shows what each member loses by
    it, and fewer still the thorough one, which sets the scale.
    """
    size, partners = len(sample), sample[:_FAIR_PARTNERS]
    quick, fair = np.zeros((size, size)), np.empty((size, len(partners)))
    quickly = QUICK.within(_WORK // 4, size * size // 2)
    fairly = _FAIR.within(_WORK // 12, fair.size)

    def gdt_ts(rows: Ints, others: Ints, effort: Effort) -> Floats:
        return similarities(*_sides(pool, rows, others), len(pool.residues), effort).gdt_ts

    def compare(part: slice) -> None:
        later = slice(part.start, None)
        quick[part, later] = gdt_ts(sample[part], sample[later], quickly)
        fair[part] = gdt_ts(sample[part], partners, fairly)

    spread(compare, size, 16, job)
    quick = np.triu(quick, 1) + np.triu(quick, 1).T
    few = slice(_THOROUGH_PARTNERS)
    thorough = gdt_ts(sample[few], sample[few], THOROUGH)
    for matrix in fair, thorough:
        np.fill_diagonal(matrix, 0)
    gains = _ratio(fair.sum(axis=1), quick[:, : len(partners)].sum(axis=1))
    among: Floats = quick * gains[:, None] * _ratio(thorough.sum(), fair[few, few].sum())
    return among


def _ratio(better: Floats, worse: Floats) -> Floats:
    """One where there is nothing to compare."""
    return (better + 1e-6) / (worse + 1e-6)


def _sides(pool: Pool, rows: Ints, others: Ints) -> tuple[Floats, Bools, Floats, Bools]:
    return pool.ca[rows], pool.mask[rows], pool.ca[others], pool.mask[others]
