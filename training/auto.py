"""Fit the weights of `auto` on what the networks of `local` said of targets that they never saw.

python -m training.auto

It also prints the cross-validation, and what each signal that `auto` leaves out would add.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from scipy.optimize import nnls

from decoygui.arrays import Floats
from decoygui.geometry.gdt import QUICK, similarities
from decoygui.io.saved import Saved, write_saved
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.scoring.auto import FEWEST_FOR_CONSENSUS, signals_of
from decoygui.scoring.blend import LEVELS, WEIGHTS, Blend, error_scale
from decoygui.scoring.consensus import Consensus
from decoygui.scoring.evaluation.folds import Folds
from decoygui.scoring.local.network import Judgement
from decoygui.scoring.methods import scorer_for
from training.data import ROOT, pool_folders, training_pools

HELD_OUT = ROOT / "build" / "local" / "held_out.npz"
FOLDS = 4

_KEPT = "local", "consensus", "weighted_consensus"
_LEVEL = "mean_consensus", "best_quality", "best_agreement"


@dataclass(frozen=True)
class Case:
    signals: Mapping[str, Floats]
    truth: Floats
    family: str
    fold: int
    weight: float


Fit = Callable[[Sequence[Case]], Blend]


def _stacked(case: Case, names: Sequence[str]) -> Floats:
    return np.stack([case.signals[name] for name in names], axis=1)


def _slopes(cases: Sequence[Case], names: Sequence[str]) -> dict[str, float]:
    """Non-negative weights for the differences within a pool, which are what ranks."""
    tables = [np.column_stack([_stacked(case, names), case.truth]) for case in cases]
    centred = [
        (table - table.mean(axis=0)) * np.sqrt(case.weight / len(table))
        for table, case in zip(tables, cases, strict=True)
    ]
    table = np.concatenate(centred)
    return dict(zip(names, nnls(table[:, :-1], table[:, -1])[0].tolist(), strict=True))


def _levelled(cases: Sequence[Case], slopes: dict[str, float], level: Sequence[str]) -> Blend:
    """Add the base, and weights for the signals that a whole pool shares."""
    left = [np.mean(c.truth - _stacked(c, list(slopes)) @ list(slopes.values())) for c in cases]
    table = np.array([[1, *(case.signals[name][0] for name in level)] for case in cases])
    roots = np.sqrt([case.weight for case in cases])
    base, *weights = np.linalg.lstsq(table * roots[:, None], left * roots)[0].tolist()
    return Blend(base, slopes | dict(zip(level, weights, strict=True)), [])


def ranking_fit(names: Sequence[str], level: Sequence[str] = ()) -> Fit:
    return lambda cases: _levelled(cases, _slopes(cases, names), level)


def _calibration(cases: Sequence[Case]) -> Blend:
    """For a model alone, where there is no pool to compare within."""
    local = np.concatenate([case.signals["local"] for case in cases])
    truth = np.concatenate([case.truth for case in cases])
    slope, base = np.polyfit(local, truth, 1, w=np.sqrt(_model_weights(cases)))
    return Blend(float(base), {"local": float(slope)}, [])


def _model_weights(cases: Sequence[Case]) -> Floats:
    return np.concatenate([np.full(len(c.truth), c.weight / len(c.truth)) for c in cases])


def cross_validated(fit: Fit, cases: Sequence[Case]) -> list[Floats]:
    blends = [fit([case for case in cases if case.fold != fold]) for fold in range(FOLDS)]
    return [blends[case.fold].predict(case.signals) for case in cases]


def _with_errors(fit: Fit, cases: Sequence[Case]) -> Blend:
    predicted = np.concatenate(cross_validated(fit, cases))
    errors = (np.concatenate([case.truth for case in cases]) - predicted) / error_scale(predicted)
    quantiles = np.quantile(errors, LEVELS, weights=_model_weights(cases), method="inverted_cdf")
    return replace(fit(cases), errors=quantiles.tolist())


def _threshold(cases: Sequence[Case]) -> float:
    """Where `local` best tells good models from bad ones, by balanced accuracy."""
    local = np.concatenate([case.signals["local"] for case in cases])
    truth, weights = np.concatenate([case.truth for case in cases]), _model_weights(cases)
    tried = np.linspace(0.3, 0.8, 101)
    flagged = local >= tried[:, None]
    good, bad = (np.average(flagged, 1, weights * kind) for kind in (truth >= 0.7, truth < 0.4))
    return float(np.median(tried[good - bad >= np.max(good - bad) - 0.01]))


def _report(title: str, cases: Sequence[Case], predictions: Sequence[Floats]) -> None:
    found = defaultdict(list)
    for case, predicted in zip(cases, predictions, strict=True):
        if np.ptp(case.truth) > 0.1:
            loss = case.truth.max() - case.truth[np.argmax(predicted)]
            found[case.family].append((np.corrcoef(predicted, case.truth)[0, 1], loss))
    pearson, loss = np.mean([np.mean(each, axis=0) for each in found.values()], axis=0)
    print(f"{title:<28} Pearson {pearson:.3f}, loss {loss:.3f}")


def _left_out(pool: Pool) -> dict[str, Floats]:
    """DL-Pro was trained on these very pools, which can only flatter it."""
    gdt = similarities(pool.ca, pool.mask, pool.ca, pool.mask, len(pool.residues), QUICK).gdt_ts
    found = {"density": np.sort(gdt)[:, -2 - len(pool) // 10 : -1].mean(axis=1)}
    for name, scale in (
        ("dl-pro", 1),
        ("dfire", len(pool.residues)),
        ("opus-ca", len(pool.residues)),
    ):
        score = scorer_for(name).predict(pool).score / scale
        found[name] = np.nan_to_num(score, nan=np.min(score, initial=0, where=~np.isnan(score)))
    return found


def main() -> None:
    pools, held_out = training_pools(), np.load(HELD_OUT)
    folders = [name.split("/") for name in pool_folders("train")]
    family = {key: kind for kind, name in folders for key in (name, f"{kind}/{name}")}
    sizes = Counter(family[pool.name] for pool in pools)
    # Most targets are one laboratory's, so a family counts by the root of its size.
    cases = [
        Case(
            Judgement(held_out[f"{pool.name} whole"], held_out[f"{pool.name} local"]).signals,
            pool["gdt_ts"],
            family[pool.name],
            fold,
            sizes[family[pool.name]] ** -0.5,
        )
        for pool, fold in zip(pools, Folds.of(pools, FOLDS, 0).folds, strict=True)
    ]
    local_fit = ranking_fit(list(cases[0].signals))
    blends = {"local": local_fit(cases)}
    local = cross_validated(local_fit, cases)
    _report("local", cases, local)
    cases = [replace(c, signals={"local": each}) for c, each in zip(cases, local, strict=True)]
    blends["alone"], threshold = _with_errors(_calibration, cases), _threshold(cases)

    in_company = []
    for pool, case in zip(pools, cases, strict=True):
        if len(pool.distinct) >= FEWEST_FOR_CONSENSUS:
            blind = pool.without_labels()
            consensus = Consensus().predict(blind).score
            signals = signals_of(blind, case.signals["local"], consensus, Job())
            in_company.append(replace(case, signals=signals | _left_out(blind)))
    blends["pool"] = _with_errors(ranking_fit(_KEPT, _LEVEL), in_company)

    trials = {"consensus": ["consensus"], "auto": _KEPT}
    for name in in_company[0].signals.keys() - {*_LEVEL}:
        trials[f"auto {'without' if name in _KEPT else 'with'} {name}"] = sorted({*_KEPT} ^ {name})
    for title, names in sorted(trials.items()):
        _report(title, in_company, cross_validated(ranking_fit(names, _LEVEL), in_company))
    for name, blend in blends.items():
        print(name, f"{blend.base:.2f}", {key: round(w, 2) for key, w in blend.weights.items()})

    facts = {name: asdict(blend) for name, blend in blends.items()}
    more = {"local_threshold": threshold, "trained_on": [pool.residues.sequence for pool in pools]}
    write_saved(Saved("weights", facts | more, {}), WEIGHTS)
    print(f"Wrote {WEIGHTS}; local flags from {threshold:.2f}")


if __name__ == "__main__":
    main()
