"""Fit the weights of `auto` on what the networks of `local` said of targets that they never saw.

python -m training.auto

It also prints the cross-validation, and what each signal that `auto` leaves out would add.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from scipy.optimize import nnls

from decoygui.arrays import Floats, Ints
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
from training.data import ROOT, families, training_pools

HELD_OUT = ROOT / "build" / "local" / "held_out.npz"
FOLDS = 4

_KEPT = "local", "consensus", "weighted_consensus"
_LEVEL = ("mean_consensus",)
_BACKBONE = "lddt", "gdt_ts", "fit"
_SIDE_CHAINS = "near_pairs", "far_pairs", "polar_bonds"
_RARE_DRAWS = 4


@dataclass(frozen=True)
class Case:
    signals: Mapping[str, Floats]
    truth: Floats
    fold: int
    weight: float
    rare: bool = False  # cut down to one of the best models and some far worse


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


def _local_fit(cases: Sequence[Case]) -> Blend:
    """A model without side chains is taken to have middling ones."""
    slopes = _slopes(cases, _BACKBONE + _SIDE_CHAINS)
    has, *terms = (
        np.concatenate([case.signals[name] for case in cases]) @ _model_weights(cases)
        for name in ("side_chains", *_SIDE_CHAINS)
    )
    slopes["side_chains"] = -float(np.dot(terms, [slopes[name] for name in _SIDE_CHAINS]) / has)
    return _levelled(cases, slopes, ())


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
    errors = np.concatenate([case.truth for case in cases]) - predicted
    errors /= error_scale(predicted, errors > 0)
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


def _report(title: str, cases: Sequence[Case], fit: Fit) -> None:
    """Weighted means over the pools whose models differ: whole, and then cut down."""
    found = defaultdict(list)
    for case, predicted in zip(cases, cross_validated(fit, cases), strict=True):
        if np.ptp(case.truth) > 0.1:
            loss = case.truth.max() - case.truth[np.argmax(predicted)]
            found[case.rare].append((np.corrcoef(predicted, case.truth)[0, 1], loss, case.weight))
    means = [np.average(rows[:, :2], 0, rows[:, 2]) for rows in map(np.array, found.values())]
    print(f"{title:<32}", *(f"Pearson {r:.3f}, loss {loss:.3f};" for r, loss in means))


def _rare_rows(truth: Floats, random: np.random.Generator) -> list[Ints]:
    """Few training pools have a rare good fold, which is where consensus misleads."""
    good, bad = (np.flatnonzero(k) for k in (truth > truth.max() - 0.1, truth < truth.max() - 0.25))
    return [
        np.sort(np.append(random.permutation(bad)[:19], random.choice(good)))
        for _ in range(_RARE_DRAWS if len(bad) >= 3 else 0)
    ]


def _in_company(pool: Pool, case: Case, random: np.random.Generator) -> Iterator[Case]:
    blind = pool.without_labels()
    own = _left_out(blind)
    for draw, rows in enumerate([np.arange(len(pool)), *_rare_rows(case.truth, random)]):
        some = blind.take(rows)
        if len(some.distinct) >= FEWEST_FOR_CONSENSUS:
            consensus = Consensus().predict(some).score
            signals = signals_of(some, case.signals["local"][rows], consensus, Job())
            signals |= {name: values[rows] for name, values in own.items()}
            weight = case.weight / (_RARE_DRAWS if draw else 1)
            signals["density"] = _density(some)
            yield Case(signals, case.truth[rows], case.fold, weight, draw > 0)


def _density(pool: Pool) -> Floats:
    gdt = similarities(pool.ca, pool.mask, pool.ca, pool.mask, len(pool.residues), QUICK).gdt_ts
    return np.asarray(np.sort(gdt)[:, -2 - len(pool) // 10 : -1].mean(axis=1))


def _left_out(pool: Pool) -> dict[str, Floats]:
    """DL-Pro was trained on these very pools, which can only flatter it."""
    found = {}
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
    kinds = families(pools)
    # Most targets are one laboratory's, so a family counts by the root of its size.
    cases = [
        Case(
            Judgement(held_out[f"{pool.name} whole"], held_out[f"{pool.name} local"]).signals,
            pool["gdt_ts"],
            fold,
            kinds.count(kind) ** -0.5,
        )
        for pool, kind, fold in zip(pools, kinds, Folds.of(pools, FOLDS, 0).folds, strict=True)
    ]
    _report("local", cases, _local_fit)
    _report("local without side-chain terms", cases, ranking_fit(_BACKBONE))
    blends, local = {"local": _local_fit(cases)}, cross_validated(_local_fit, cases)
    cases = [replace(c, signals={"local": each}) for c, each in zip(cases, local, strict=True)]
    blends["alone"], threshold = _with_errors(_calibration, cases), _threshold(cases)

    random = np.random.default_rng(0)
    in_company = [c for both in zip(pools, cases, strict=True) for c in _in_company(*both, random)]
    blends["pool"] = _with_errors(ranking_fit(_KEPT, _LEVEL), in_company)

    trials = {"consensus": ["consensus"], "auto": _KEPT}
    for name in in_company[0].signals.keys() - {*_LEVEL}:
        trials[f"auto {'without' if name in _KEPT else 'with'} {name}"] = sorted({*_KEPT} ^ {name})
    for title, names in sorted(trials.items()):
        _report(title, in_company, ranking_fit(names, _LEVEL))
    for name, blend in blends.items():
        print(name, f"{blend.base:.2f}", {key: round(w, 2) for key, w in blend.weights.items()})

    facts = {name: asdict(blend) for name, blend in blends.items()}
    more = {"local_threshold": threshold, "trained_on": [pool.residues.sequence for pool in pools]}
    write_saved(Saved("weights", facts | more, {}), WEIGHTS)
    print(f"Wrote {WEIGHTS}; local flags from {threshold:.2f}")


if __name__ == "__main__":
    main()
