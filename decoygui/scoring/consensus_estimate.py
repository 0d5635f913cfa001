"""Consensus in linear time.

A sample of the pool meets itself, which gives its members their consensus. A ridge regression
learns that from their likeness to a few references, and then gives it for all the other models.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.geometry.gdt import QUICK, THOROUGH, Effort, Similarities, similarities
from decoygui.geometry.pairwise import rmsd_matrix
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.pool import Pool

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
    """(models,) and (models, residues) for the pool's distinct models, of which it has several."""
    rows = pool.distinct
    places, own = plan.sampled(len(rows)), pool.mask.mean(axis=1)[rows]
    job.stage(STAGE, len(rows) + len(places))
    features, local = _features(pool, rows, rows[places], plan, job)
    among, others = _among(pool, rows[places], job), np.zeros(len(rows))
    known = among.sum(axis=1) / (len(places) - 1)
    if len(places) < len(rows):
        lessons = slice(plan.rmsd_references, None)  # a reference finds itself among the features
        centre, fit = _ridge(features[places[lessons]])
        # These shares make the sample stand for the pool, however unlucky it is.
        shares = 1 / fit.shape[1] + (features.mean(axis=0, dtype=float) - centre) @ fit
        heard = np.concatenate([np.ones(plan.rmsd_references), 1 - shares])
        known = among[:, lessons] @ shares / heard
        weights = fit @ known[lessons]
        others = np.einsum("mf,f->m", features, weights) + known[lessons].mean() - centre @ weights
    others[places] = known
    return (own + (len(rows) - 1) * np.clip(others, 0, own)) / len(rows), local


def _features(pool: Pool, rows: Ints, sample: Ints, plan: Plan, job: Job) -> tuple[Floats, Floats]:
    """Each row's likeness to the references, and each of its residues' mean agreement with them."""
    count, length, firsts = plan.gdt_references, len(pool.residues), sample[: plan.rmsd_references]
    references = pool.ca[firsts], pool.mask[firsts]
    features = np.empty((len(rows), count + len(firsts) + 3), np.float32)
    local = np.empty((len(rows), length), np.float32)

    def compare(part: slice) -> None:
        found, mask = (
            _compared(pool, rows[part], sample[:count], plan.effort),
            pool.mask[rows[part]],
        )
        rmsd = rmsd_matrix(pool.ca[rows[part]], mask, *references)
        near = np.fmax(_RMSD_SCALE / (_RMSD_SCALE + rmsd), 0) * mask.mean(axis=1)[:, None]
        means = [_STRESS * each.mean(axis=1) for each in (found.gdt_ts, near, near[:, :count])]
        features[part] = np.column_stack([found.gdt_ts, near, *means])
        local[part] = found.first_agreement / count

    spread(compare, len(rows), 1 + _CHUNK_WORK // (count * length), job)
    return features, local


def _among(pool: Pool, sample: Ints, job: Job) -> Floats:
    """(sample, sample) GDT_TS, with a diagonal of zeros.

    All pairs get the quick search. A few get a better one, which shows what each member loses by
    it, and fewer still the thorough one, which sets the scale.
    """
    size, partners = len(sample), sample[:_FAIR_PARTNERS]
    quick, fair = np.zeros((size, size)), np.empty((size, len(partners)))
    quickly = QUICK.within(_WORK // 4, size * size // 2)
    fairly = _FAIR.within(_WORK // 12, fair.size)

    def compare(part: slice) -> None:
        later = slice(part.start, None)
        quick[part, later] = _compared(pool, sample[part], sample[later], quickly).gdt_ts
        fair[part] = _compared(pool, sample[part], partners, fairly).gdt_ts

    spread(compare, size, 16, job)
    quick = np.triu(quick, 1) + np.triu(quick, 1).T
    few = slice(_THOROUGH_PARTNERS)
    thorough = _compared(pool, sample[few], sample[few], THOROUGH).gdt_ts
    for matrix in fair, thorough:
        np.fill_diagonal(matrix, 0)
    gains = _ratio(fair.sum(axis=1), quick[:, : len(partners)].sum(axis=1))
    among: Floats = quick * gains[:, None] * _ratio(thorough.sum(), fair[few, few].sum())
    return among


def _ratio(better: Floats, worse: Floats) -> Floats:
    """One where there is nothing to compare."""
    return (better + 1e-6) / (worse + 1e-6)


def _compared(pool: Pool, rows: Ints, others: Ints, effort: Effort) -> Similarities:
    sides = pool.ca[rows], pool.mask[rows], pool.ca[others], pool.mask[others]
    return similarities(*sides, len(pool.residues), effort)


def _ridge(features: Floats) -> tuple[Floats, Floats]:
    """Their mean, and the matrix that turns a value for each row into a weight for each feature."""
    centre = features.mean(axis=0, dtype=float)
    centred = features - centre
    return centre, np.linalg.solve(centred.T @ centred + _RIDGE * np.eye(len(centre)), centred.T)
