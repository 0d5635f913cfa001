from dataclasses import replace

import numpy as np
import pytest

from decoygui.columns import Column, Role
from decoygui.jobs.job import Job
from decoygui.pool import NoSuchColumn
from decoygui.scoring.classifiers.dl_pro import DLPro
from decoygui.scoring.evaluation import doubts
from decoygui.scoring.evaluation.settings import EvaluationSettings
from decoygui.scoring.fitted import save_scorer
from decoygui.scoring.imported import ByColumn, NotAScore
from decoygui.scoring.learner import TooFewTargets
from decoygui.scoring.trainable import learner_for
from decoygui.workflows.evaluate import NothingToJudge, evaluate
from decoygui.workflows.fit import fit
from tests.labelled import labelled_pools, with_gdt, write_model

POOLS = labelled_pools(6)
REFIT = EvaluationSettings(refit=True)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("scorers") / "small.scorer"
    save_scorer(DLPro(layers=(8,), iterations=25).fit(POOLS[:2]), path)
    return str(path)


def value(evaluation, method, name="balanced_accuracy"):
    return evaluation[method].estimates[name].value


def kinds(evaluation):
    return {type(notice) for notice in evaluation.notices}


def with_values(pool, name, values):
    return pool.with_columns(Column(name, values, Role.UNKNOWN))


def test_shuffled_labels_give_chance_accuracy(saved):
    pools, random = labelled_pools(12, count=40, length=16), np.random.default_rng(0)
    shuffled = [with_gdt(pool, random.permutation(pool["gdt_ts"])) for pool in pools]
    true, chance = (evaluate(each, [saved, "ec:energy"], REFIT) for each in (pools, shuffled))
    for method in saved, "ec:energy":
        assert value(true, method) > 0.9
        assert value(chance, method) == pytest.approx(0.5, abs=0.08)


def test_no_fold_trains_on_its_own_proteins_even_as_natives(monkeypatch, saved, tmp_path):
    pools = [*POOLS, replace(POOLS[0].take_residues(np.arange(5, 30)), name="domain of T0")]
    for pool in [*POOLS, *labelled_pools(7)[6:]]:
        write_model(tmp_path / f"{pool.name}.pdb", pool.residues, pool.ca[0])
    seen, predict = {}, DLPro.predict

    def spy(scorer, pool, job):
        seen[pool] = scorer.trained_on_
        return predict(scorer, pool, job)

    monkeypatch.setattr(DLPro, "predict", spy)
    result = evaluate(pools, [saved], REFIT, natives=[tmp_path])
    for pool in pools:
        assert not any(pool.residues.sequence[-25:] in each for each in seen[pool])
        assert labelled_pools(7)[6].residues.sequence in seen[pool]
    assert result.table()["targets"].tolist() == [6] * 4
    assert not result.notices


def test_it_warns_of_a_scorer_that_has_seen_a_target(saved):
    events = []
    (notice,) = evaluate(POOLS, [saved], job=Job(events.append)).notices
    assert isinstance(notice, doubts.TrainedOnTarget)
    assert "T0, T1)" in notice.text
    assert notice in events
    assert doubts.TrainedOnTarget not in kinds(evaluate(POOLS[2:], [saved]))


def test_the_reference_rows_are_always_there():
    pools = [POOLS[0].take(np.arange(9)), POOLS[1].take(np.arange(3, 12))]
    result = evaluate([replace(pool, generated=True) for pool in pools], [])
    assert result.table()["method"].tolist() == ["consensus", "one answer per pool", "random"]
    assert result["one answer per pool"].confusion == (4, 1, 1, 4)
    assert value(result, "one answer per pool", "target_balanced_accuracy") == 0.5
    assert kinds(result) == {doubts.GeneratedDecoys, doubts.FewTargets}


def test_a_direction_is_followed_where_known_and_learned_from_other_targets_where_not():
    pools = [with_values(pool, "peer", pool["energy"]) for pool in POOLS]
    result = evaluate(pools, ["column:energy", "column:peer", "column:peer:higher"])
    assert result["column:peer"].estimates == result["column:energy"].estimates
    assert value(result, "column:peer", "pearson") > 0.95
    assert value(result, "column:peer:higher", "pearson") < -0.95
    contrary = [pools[0], with_values(pools[1], "peer", -pools[1]["energy"])]
    assert value(evaluate(contrary, ["column:peer"]), "column:peer", "pearson") < -0.95


def test_a_threshold_comes_from_other_targets():
    pools = [with_values(p, "peer", p["gdt_ts"] + 10 * n) for n, p in enumerate(POOLS[:2])]
    result = evaluate(pools, ["column:peer:higher"])
    assert value(result, "column:peer:higher", "target_balanced_accuracy") == 0.5
    alone = evaluate(pools[:1], ["column:peer:higher"])
    assert np.isnan(value(alone, "column:peer:higher", "accuracy"))
    assert value(alone, "column:peer:higher", "pearson") == pytest.approx(1)


def test_methods_are_compared_on_the_models_that_all_can_score():
    gappy = np.where(np.arange(12) == 0, np.nan, POOLS[0]["gdt_ts"])
    pools = [with_values(pool, "peer", gappy) for pool in POOLS[:5]]
    pools.append(with_values(POOLS[5], "other", gappy))
    common = evaluate(pools, ["column:peer", "ec:peer"])
    assert common.table()["models"].tolist() == [55] * 5
    assert kinds(common) == {doubts.ModelsLeftOut}
    each = evaluate(pools, ["column:peer"], EvaluationSettings(common=False))
    assert each.table()["models"].tolist() == [55, 72, 72, 72]
    with pytest.raises(NothingToJudge):
        evaluate(pools, ["column:peer", "column:other"])


@pytest.mark.parametrize(
    ("method", "targets", "problem"),
    [
        ("column:gdt_ts", 6, NotAScore),
        ("column:absent", 6, NoSuchColumn),
        ("ec:absent", 6, NoSuchColumn),
        ("svm", 1, TooFewTargets),
        ("ffnn", 2, TooFewTargets),
    ],
)
def test_what_cannot_be_judged_is_refused(method, targets, problem):
    with pytest.raises(problem):
        evaluate(POOLS[:targets], [method])


def test_the_regressor_is_cross_validated_on_its_own_label(tmp_path):
    pools = [p.with_columns(Column("rmsd", 10 - 9 * p["gdt_ts"], Role.LABEL)) for p in POOLS]
    path = str(tmp_path / "regressor.scorer")
    save_scorer(learner_for("regressor", latent=2).fit(pools[:2]), path)
    assert evaluate(pools, [path], REFIT)[path].fitted == "weights, threshold"


def test_a_column_is_judged_and_fitted_by_the_end_of_its_name():
    pools = [
        replace(pool, columns={"gdt_ts": pool.column("gdt_ts")}).with_columns(
            replace(pool.column("energy"), name="their_energy")
        )
        for pool in labelled_pools()
    ]
    result = evaluate(pools, ["column:ENERGY", "ec:energy"])
    assert min(value(result, each, "pearson") for each in ("column:ENERGY", "ec:energy")) > 0.95


def test_targets_of_one_model_are_judged_although_they_have_no_consensus():
    pools = [pool.take([11 * (number % 2)]) for number, pool in enumerate(labelled_pools(8))]
    assert tuple(evaluate(pools, ["column:energy"])["column:energy"].confusion) == (4, 0, 0, 4)


def test_scorers_and_paths_are_judged_as_names_are(tmp_path):
    pools, path = labelled_pools(), tmp_path / "mine"
    save_scorer(fitted := fit(pools, "ec:energy"), path)
    result = evaluate(pools, [ByColumn("energy"), ByColumn("energy", "higher"), fitted, path])
    named = evaluate(pools, "column:energy")["column:energy"]
    assert result["ByColumn"].estimates == named.estimates
    assert value(result, "ByColumn#2", "pearson") == -named.estimates["pearson"].value
    assert result["EnergyClassifier"].estimates == result[str(path)].estimates
    assert value(evaluate(pools[0], path), str(path), "pearson") > 0.95
