"""The default method: a model's own structure, and its likeness to the models that look best."""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats
from decoygui.columns import Better, Column, Role
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.scoring.blend import Blend, shipped
from decoygui.scoring.consensus import Consensus
from decoygui.scoring.local.network import judge
from decoygui.scoring.local.scorer import local_columns
from decoygui.scoring.scorer import Scorer, Scores
from decoygui.scoring.shortlist import shortlist
from decoygui.scoring.weighted_consensus import weighted_consensus
from decoygui.settings import setting

FEWEST_FOR_CONSENSUS = 3  # two models are each as like the other
_SLOW_RESIDUES = 20_000  # judging more takes over a second
CONFIDENCE_SHARE = 0.3  # of a model's say comes from its pLDDT, where it has one


@dataclass
class Auto(Scorer):
    """The score is a predicted GDT_TS. A large pool's consensus is published ahead of it."""

    near_native: float = setting(
        0.7, "A near-native model has this GDT_TS or more.", minimum=0, maximum=1
    )

    @property
    def trained_on_(self) -> list[str]:
        return list(shipped()["trained_on"])

    def _predict(self, pool: Pool, job: Job) -> Scores:
        in_company = len(pool.distinct) >= FEWEST_FOR_CONSENSUS
        rows, columns = pool.distinct, []
        if in_company:
            consensus = Consensus().predict(pool, job)
            if pool.mask.size > _SLOW_RESIDUES:
                job.publish(consensus)
            rows, columns = shortlist(pool, consensus.score, job), list(consensus.columns)
        local = local_columns(pool, rows, judge(pool, rows, job))
        blend, signals = shipped()["alone"], {"local": local[0].values.astype(float)}
        if in_company and not np.isnan(signals["local"]).all():
            blend, signals = (
                shipped()["pool"],
                signals_of(pool, signals["local"], consensus.score, job),
            )

        predicted = blend.predict(signals)
        chance = blend.chance_above(predicted, self.near_native)
        told = {
            "predicted_gdt_ts": (predicted, "GDT_TS, predicted from all the signals."),
            "predicted_low": (blend.quantile(predicted, 0.05), "The low end of its 90% interval."),
            "predicted_high": (
                blend.quantile(predicted, 0.95),
                "The high end of its 90% interval.",
            ),
            "near_native_probability": (
                chance,
                f"The chance of a GDT_TS of {self.near_native:g} or more.",
            ),
        }
        first = [
            Column(name, values.astype(np.float32), Role.SCORE, Better.HIGHER, origin=origin)
            for name, (values, origin) in told.items()
        ]
        flags = np.where(np.isnan(chance), np.nan, chance >= 0.5)
        return Scores(first[0].values, [*first, *columns, *local, *_effects(blend, signals)], flags)


def signals_of(pool: Pool, local: Floats, consensus: Floats, job: Job) -> dict[str, Floats]:
    """One value a model for each signal. `local` is NaN off the shortlist."""
    quality = local
    if (plddt := pool.columns.get("plddt")) is not None and plddt.role == Role.SCORE:
        lead = np.nan_to_num(plddt.values / 100 * pool.mask.mean(axis=1) - local)
        # A model without a pLDDT is not put behind for that: only the differences among them count.
        has = ~np.isnan(plddt.values + local)
        quality = local + CONFIDENCE_SHARE * (lead - has * lead.sum() / max(has.sum(), 1))
    found = weighted_consensus(pool, pool.distinct, quality[pool.distinct], job)
    # The shortlist is the pool's best, so a model off it is taken to be like its lower quarter.
    stand_in = np.minimum(np.nanquantile(local, 0.25), pool.mask.mean(axis=1))
    return {
        "local": np.where(np.isnan(local), stand_in, local),
        "consensus": consensus,
        "weighted_consensus": found[np.searchsorted(pool.distinct, pool.first_copy)],
        "mean_consensus": np.full(len(pool), consensus[pool.distinct].mean()),
    }


def _effects(blend: Blend, signals: dict[str, Floats]) -> list[Column]:
    """What each signal that tells the models apart adds to a prediction."""
    origin = "GDT_TS gained or lost by this signal, against the pool's mean."
    return [
        Column(
            f"from_{name}",
            (weight * (values - values.mean())).astype(np.float32),
            Role.DETAIL,
            origin=origin,
        )
        for name, weight in blend.weights.items()
        if weight and np.ptp(values := signals[name]) > 0
    ]
