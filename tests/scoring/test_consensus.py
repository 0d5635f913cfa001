import numpy as np
import pytest
from scipy.stats import spearmanr

from decoygui.columns import Column, Role
from decoygui.geometry.gdt import similarities
from decoygui.jobs.job import Cancelled, Job
from decoygui.scoring import consensus_estimate
from decoygui.scoring.consensus import Consensus
from decoygui.scoring.consensus_estimate import Plan
from decoygui.scoring.scorer import Scores
from tests.geometry.structures import basins, posed
from tests.hinges import with_copies
from tests.pools import noisy_pool, pool_of, random_chain

BOTH_FORMS = pytest.mark.parametrize("scorer", [Consensus(), Consensus(exact=False, sample=32)])


def test_exact_consensus_is_the_mean_gdt_ts_over_the_pools_length():
    mask = np.arange(30) < np.linspace(30, 15, 12)[:, None]
    pool = pool_of(noisy_pool(12, 30).ca, mask)
    matrix = similarities(pool.ca, mask, pool.ca, mask, 30).gdt_ts
    assert Consensus().predict(pool).score == pytest.approx(matrix.mean(axis=1), abs=1e-3)


def test_the_estimate_follows_the_exact_form():
    pool = noisy_pool(160, 40)
    exact, estimate = (
        Consensus(**how).predict(pool).score for how in ({}, {"exact": False, "sample": 96})
    )
    assert spearmanr(exact, estimate).statistic > 0.99
    assert np.abs(exact - estimate).mean() < 0.01


def test_the_estimate_weighs_basins_by_the_pool_and_not_by_the_references():
    pool, labels = basins([70, 60, 50], length=24, noise=0.1)
    exact, estimate = (
        Consensus(**how).predict(pool).score for how in ({}, {"exact": False, "sample": 48})
    )
    for basin in range(3):
        inside = labels == basin
        assert estimate[inside].mean() == pytest.approx(exact[inside].mean(), abs=0.02)


def test_odd_models_that_the_sample_never_saw_get_their_own_low_consensus():
    ca, mask = noisy_pool(300, 40).ca.copy(), np.ones((300, 40), bool)
    odd = np.setdiff1d(np.arange(300), Plan.of(300, 40, 192).sampled(300))[:3]
    ca[odd[0]] *= [1, 1, -1]
    ca[odd[1]] = np.arange(40)[:, None] * [3.8, 0, 0]
    mask[odd[2], 10:] = False
    exact = similarities(ca[odd], mask[odd], ca, mask, 40).gdt_ts.mean(axis=1)
    estimate = Consensus(exact=False, sample=192).predict(pool_of(ca, mask)).score
    assert estimate[odd] == pytest.approx(exact, abs=0.07)


@BOTH_FORMS
def test_copies_count_once(scorer):
    pool = noisy_pool(30)
    rows = np.concatenate([np.arange(30), np.full(40, 29)])
    of = np.array([""] * 30 + ["model_29.pdb"] * 40, object)
    padded = pool_of(pool.ca[rows]).with_columns(Column("duplicate_of", of, Role.DETAIL))
    assert scorer.predict(padded).score.tolist() == scorer.predict(pool).score[rows].tolist()


@BOTH_FORMS
@pytest.mark.parametrize("count", [2, 40])
def test_identical_models_agree_fully(scorer, count):
    pool = pool_of(posed(np.stack([random_chain(25)] * count)))
    assert scorer.predict(pool).score == pytest.approx(1)


@BOTH_FORMS
def test_a_model_has_no_consensus_with_only_its_own_copies(scorer):
    pool = with_copies(noisy_pool(1), [0, 0])
    scores = scorer.predict(pool)
    assert np.isnan(scores.score).all() and np.isnan(scores.columns[1].values).all()


def test_a_pool_too_large_for_every_residue_gets_nearly_the_same_estimate(monkeypatch):
    pool, scorer = noisy_pool(120, 150), Consensus(exact=False)
    whole = scorer.predict(pool)
    monkeypatch.setattr(consensus_estimate, "_WORK", 0)
    sampled = scorer.predict(pool)
    assert 0 < np.abs(sampled.score - whole.score).mean() < 0.015
    assert np.abs(sampled.columns[1].values - whole.columns[1].values).mean() < 0.03


def test_a_large_pool_gets_a_rough_consensus_first(monkeypatch):
    pool, heard = with_copies(noisy_pool(160, 40), [0]), []
    monkeypatch.setattr(consensus_estimate, "_WORK", 0)
    Consensus(exact=False, sample=96).predict(pool, Job(heard.append))
    (rough,) = (event for event in heard if isinstance(event, Scores))
    assert rough.score == pytest.approx(Consensus(exact=True).predict(pool).score, abs=0.05)


@BOTH_FORMS
def test_residues_on_which_the_models_differ_score_low(scorer):
    ca = np.stack([random_chain(50)] * 30)
    ca[:, 40:] = posed(ca[:, 40:])
    mask = np.ones((30, 50), bool)
    mask[0, :5] = False
    local = pool_of(ca).with_columns(*scorer.predict(pool_of(posed(ca), mask)).columns)
    values = local.residue_columns["consensus"].values
    assert np.isnan(values[0, :5]).all()
    assert np.nanmin(values[:, :40]) > 0.85 and values[:, 40:].mean() < 0.15


def test_models_with_no_residues_in_common_support_only_themselves():
    pool = pool_of(noisy_pool(2, 20).ca, np.array([np.arange(20) < 10, np.arange(20) >= 10]))
    assert Consensus().predict(pool).score.tolist() == [0.25, 0.25]


@BOTH_FORMS
def test_it_can_be_cancelled(scorer):
    job = Job(lambda event: job.cancelled.set())
    with pytest.raises(Cancelled):
        scorer.predict(noisy_pool(), job)
