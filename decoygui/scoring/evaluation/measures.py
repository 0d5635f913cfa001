"""How well scores and flags agree with GDT_TS, with intervals from resampling the targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata
from sklearn.metrics import roc_curve

from decoygui.arrays import Floats, Ints
from decoygui.scoring.evaluation.results import Confusion, Estimate, MethodResult, PoolResult
from decoygui.scoring.evaluation.settings import EvaluationSettings


@dataclass(frozen=True)
class Answers:
    """One method's answers for the judged models of one pool, beside the truth."""

    pool: str
    target: int
    fold: int
    gdt_ts: Floats
    score: Floats
    flag: Floats  # 1, 0, or NaN where no threshold could be set


def measure(
    method: str, fitted: str, answers: Sequence[Answers], settings: EvaluationSettings
) -> MethodResult:
    """A mean over targets first averages the pools of each."""
    targets = np.unique([each.target for each in answers], return_inverse=True)[1]
    count = targets.max() + 1
    random = np.random.default_rng(settings.seed)
    draws = random.multinomial(count, np.full(count, 1 / count), settings.resamples)
    weights = np.vstack([np.ones(count), draws])  # the targets as they are, then each resample

    confusions = np.array([_confusion(each, settings) for each in answers])
    pools = [_pool_result(*pair) for pair in zip(answers, confusions, strict=True)]
    pooled = weights[:, targets] @ confusions
    good = [each.score[each.gdt_ts >= settings.good] for each in answers]
    bad = [each.score[each.gdt_ts < settings.bad] for each in answers]

    def mean(name: str) -> Estimate:
        values = np.array([getattr(pool, name) for pool in pools])
        known = ~np.isnan(values)
        shares = weights[:, targets[known]] / np.bincount(targets[known])[targets[known]]
        return _estimate(_ratio(shares @ values[known], shares.sum(axis=1)), targets[known])

    classed = targets[confusions.any(axis=1)]
    estimates = {
        "accuracy": _estimate(_ratio(pooled[:, 0] + pooled[:, 3], pooled.sum(axis=1)), classed),
        "balanced_accuracy": _estimate(_balanced(pooled), classed),
        "target_balanced_accuracy": mean("balanced_accuracy"),
        "auc": _estimate(_areas(good, bad, weights[:, targets]), targets),
        **{name: mean(name) for name in ("pearson", "spearman", "loss")},
    }
    confusion = Confusion(*confusions.sum(axis=0).tolist())
    curve, _ = roc(np.concatenate(good), np.concatenate(bad))
    return MethodResult(method, fitted, estimates, confusion, curve, pools)


def roc(good: Floats, bad: Floats) -> tuple[Floats, Floats]:
    """(points, 2) rates of false and true positives, and the least score flagged at each."""
    if not len(good) or not len(bad):
        return np.empty((0, 2)), np.empty(0)
    truth = np.arange(len(good) + len(bad)) < len(good)
    false, true, thresholds = roc_curve(truth, np.concatenate([good, bad]))
    return np.column_stack([false, true]), thresholds


def correlation(score: Floats, gdt_ts: Floats) -> float:
    """Pearson's. A constant score shows no skill, and counts as zero."""
    if len(gdt_ts) < 3 or np.ptp(gdt_ts) == 0:
        return np.nan
    return float(np.corrcoef(score, gdt_ts)[0, 1]) if np.ptp(score) else 0.0


def _confusion(answers: Answers, settings: EvaluationSettings) -> list[int]:
    classes = answers.gdt_ts >= settings.good, answers.gdt_ts < settings.bad
    return [int(np.sum(answers.flag[members] == flag)) for members in classes for flag in (1, 0)]


def _pool_result(answers: Answers, confusion: Floats) -> PoolResult:
    score, gdt_ts = answers.score, answers.gdt_ts
    picked = gdt_ts[score == score.max()].mean()  # a tie is a pick at random
    return PoolResult(
        answers.pool,
        answers.target,
        answers.fold,
        len(score),
        float(_balanced(confusion)),
        correlation(score, gdt_ts),
        correlation(rankdata(score), rankdata(gdt_ts)),
        float(gdt_ts.max() - picked) if len(score) > 1 else np.nan,
    )


def _balanced(confusions: Floats) -> Floats:
    found, missed, accepted, refused = confusions.T
    return (_ratio(found, found + missed) + _ratio(refused, refused + accepted)) / 2


def _areas(good: Sequence[Floats], bad: Sequence[Floats], weights: Floats) -> Floats:
    """The chance that a good model outscores a bad one, for each row of weights on the pools."""
    goods, bads = (np.array([len(scores) for scores in side]) for side in (good, bad))
    scores, owners = np.concatenate(good), np.repeat(np.arange(len(good)), goods)
    wins = np.zeros((len(bad), len(good)))
    for row, others in enumerate(map(np.sort, bad)):
        beaten = (others.searchsorted(scores, "left") + others.searchsorted(scores, "right")) / 2
        wins[row] = np.bincount(owners, beaten, len(good))
    return _ratio(np.vecdot(weights @ wins, weights), (weights @ goods) * (weights @ bads))


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > 0, bottom, np.nan)


def _estimate(values: Floats, targets: Ints) -> Estimate:
    """From the value and its resamples. One target alone gives no interval."""
    if np.isnan(values[1:]).all() or len(np.unique(targets)) < 2:
        return Estimate(float(values[0]), np.nan, np.nan)
    return Estimate(float(values[0]), *np.nanpercentile(values[1:], [2.5, 97.5]).tolist())
