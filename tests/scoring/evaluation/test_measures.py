import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from decoygui.scoring.evaluation.measures import Answers, measure
from decoygui.scoring.evaluation.settings import EvaluationSettings


def answers_for(targets):
    random = np.random.default_rng(0)
    answers = []
    for number, target in enumerate(targets):
        gdt_ts = random.random(20 + 3 * number)
        score = random.normal(gdt_ts + number / 30, 0.3).round(1)  # with ties
        answers.append(Answers(f"P{number}", target, 1, gdt_ts, score, (score > 0.6) * 1.0))
    return answers


def measured(answers):
    return measure("method", "nothing", answers, EvaluationSettings())


def classes(answers):
    """Truth, score and flag of the models that are good or bad."""
    gdt_ts, score, flag = np.hstack([[a.gdt_ts, a.score, a.flag] for a in answers])
    kept = (gdt_ts >= 0.7) | (gdt_ts < 0.4)
    return gdt_ts[kept] >= 0.7, score[kept], flag[kept] == 1


def test_figures_agree_with_scikit_learn_and_scipy():
    answers = answers_for(range(6))
    result, (truth, score, flag) = measured(answers), classes(answers)
    expected = {
        "accuracy": metrics.accuracy_score(truth, flag),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, flag),
        "target_balanced_accuracy": np.mean(
            [metrics.balanced_accuracy_score(*classes([a])[::2]) for a in answers]
        ),
        "auc": metrics.roc_auc_score(truth, score),
        "pearson": np.mean([stats.pearsonr(a.score, a.gdt_ts)[0] for a in answers]),
        "spearman": np.mean([stats.spearmanr(a.score, a.gdt_ts)[0] for a in answers]),
        "loss": np.mean(
            [a.gdt_ts.max() - a.gdt_ts[a.score == a.score.max()].mean() for a in answers]
        ),
    }
    assert {name: each.value for name, each in result.estimates.items()} == pytest.approx(expected)
    assert all(each.low < each.value < each.high for each in result.estimates.values())
    assert list(result.confusion) == metrics.confusion_matrix(~truth, ~flag).ravel().tolist()
    assert metrics.auc(*result.roc.T) == pytest.approx(expected["auc"])


def test_intervals_agree_with_scipys_bootstrap_of_targets():
    answers = answers_for(range(15))
    values = [stats.pearsonr(a.score, a.gdt_ts)[0] for a in answers]
    peer = stats.bootstrap([values], np.mean, method="percentile", rng=0).confidence_interval
    assert measured(answers).estimates["pearson"][1:] == pytest.approx(peer, abs=0.01)


def test_pools_of_one_protein_count_once():
    answers = answers_for(range(5))
    once, often = measured(answers), measured([*answers, *[answers[0]] * 9])
    assert often.estimates["pearson"] == pytest.approx(once.estimates["pearson"])


def test_one_protein_has_no_interval_and_one_class_no_balanced_accuracy():
    good = np.array([0.8, 0.9, 0.95])
    result = measured([Answers("P", 0, 1, good, good, np.array([1.0, 1, 0]))] * 2)
    assert result.estimates["accuracy"] == pytest.approx((2 / 3, np.nan, np.nan), nan_ok=True)
    assert np.isnan(result.estimates["balanced_accuracy"]).all()
    assert np.isnan(result.estimates["auc"]).all()
