from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from decoygui.jobs.job import Cancelled, Job
from decoygui.scoring.classifiers import examples
from decoygui.scoring.classifiers.dl_pro import DLPro
from decoygui.scoring.classifiers.energy import EnergyClassifier
from decoygui.scoring.classifiers.ffnn import FeedForward
from decoygui.scoring.classifiers.svm import Svm
from decoygui.scoring.classifiers.windows import windows_of
from decoygui.scoring.imported import NotAScore
from decoygui.scoring.learner import FitStep, NotFitted, OnlyOneClass, TooFewTargets
from decoygui.settings import BadSetting
from tests.labelled import labelled_pool, labelled_pools, with_gdt

POOLS = labelled_pools(6)
LEARNERS = {
    "dl-pro": DLPro(layers=(8,), iterations=30),
    "two layers": DLPro(layers=(8, 6), iterations=60, window=5),
    "ffnn": FeedForward(layers=(8,), iterations=30),
    "svm": Svm(gamma=0.5),
    "ec": EnergyClassifier(column="energy"),
}
each_learner = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)


@each_learner
def test_it_tells_good_from_bad_in_an_unseen_protein(learner):
    unseen = labelled_pool(9, count=40)
    flags = learner.untrained().fit(POOLS).predict(unseen).near_native
    assert flags[unseen["gdt_ts"] >= 0.8].all()
    assert not flags[unseen["gdt_ts"] < 0.3].any()


@each_learner
def test_one_class_or_one_protein_is_refused(learner):
    with pytest.raises(OnlyOneClass):
        learner.untrained().fit([pool.take(np.arange(6)) for pool in POOLS])
    with pytest.raises(TooFewTargets):
        learner.untrained().fit([POOLS[0], replace(POOLS[1], residues=POOLS[0].residues)])
    with pytest.raises(NotFitted):
        learner.untrained().predict(POOLS[0])


def test_the_classes_can_be_moved():
    pools = [with_gdt(pool, pool["gdt_ts"] / 2) for pool in POOLS]
    moved = FeedForward(good=0.35, bad=0.2, layers=(4,), iterations=5).fit(pools)
    usual = FeedForward(layers=(4,), iterations=5).fit(POOLS)
    np.testing.assert_array_equal(moved.weights_, usual.weights_)
    with pytest.raises(BadSetting):
        FeedForward(good=0.3).fit(POOLS)


def test_dl_pro_goes_through_its_stages_and_each_lowers_its_cost():
    events = []
    DLPro(layers=(6, 4), iterations=8).fit(POOLS, Job(events.append))
    losses = {}
    for step in (event for event in events if isinstance(event, FitStep)):
        losses.setdefault(step.stage, []).append(step.loss)
    first, second, softmax, whole = losses.values()
    assert all(stage[-1] < stage[0] for stage in (first, second, softmax, whole))
    assert whole[0] < softmax[-1] + 0.1  # it starts from the pretrained layers


def test_only_dl_pro_learns_from_unlabelled_structures():
    extra = labelled_pool(20, length=60).without_labels()
    for kind, learns in (DLPro, True), (FeedForward, False):
        plain, more = (kind(layers=(4,), iterations=2).fit(p) for p in (POOLS, [*POOLS, extra]))
        assert np.array_equal(plain.mean_, more.mean_) != learns
        assert (extra.residues.sequence in more.trained_on_) == learns


def test_stop_keeps_a_usable_scorer_and_cancel_keeps_none():
    events = []
    job = Job(events.append)
    job.stopping.set()
    assert np.isfinite(DLPro().fit(POOLS, job).predict(POOLS[0]).score).all()
    assert {event.iteration for event in events if isinstance(event, FitStep)} == {1}
    job = Job(lambda event: isinstance(event, FitStep) and job.cancelled.set())
    with pytest.raises(Cancelled):
        DLPro().fit(POOLS, job)


@pytest.mark.parametrize("window", [6, 20], ids=["more models than distances", "fewer"])
def test_the_papers_features_and_svm_agree_with_scikit_learn(window):
    svm = Svm(mode="middle", window=window, gamma=2, penalty=10, balanced=False).fit(POOLS)
    rows = np.r_[:4, 8:12]
    distances = [windows_of(p.residues, p.ca[rows], p.mask[rows], svm)[0] for p in POOLS]
    distances = np.concatenate(distances).astype(float)
    codes = PCA(0.99).fit_transform(scale(distances))
    codes /= np.sqrt(codes.var(axis=0).mean())
    ours = (distances - svm.mean_) @ svm.projection_
    assert ours.shape == codes.shape
    np.testing.assert_allclose(ours @ ours.T, codes @ codes.T, atol=0.05)

    peer = SVC(C=10, gamma=2 / codes.shape[1]).fit(codes, np.tile(rows < 4, len(POOLS)))
    scores = np.concatenate([svm.predict(pool).score[rows] for pool in POOLS])
    margins = np.log(scores / (1 - scores))
    np.testing.assert_allclose(margins, peer.decision_function(codes), atol=0.02)


def test_large_pools_are_sampled_and_the_classes_weigh_alike(monkeypatch):
    monkeypatch.setattr(examples, "MOST_MODELS", 40)
    found = examples.examples_of([labelled_pool(0, count=300), POOLS[1]], DLPro(), Job())
    assert np.bincount(found.proteins).tolist() == [32, 8]
    assert found.weights[found.good].sum() == pytest.approx(0.5)


def test_ec_follows_the_papers_steps():
    rows = np.r_[:4, 8:12]
    energy = -np.concatenate([pool["energy"][rows] for pool in POOLS])
    gdt_ts = np.concatenate([pool["gdt_ts"][rows] for pool in POOLS])
    slope, intercept = np.polyfit((energy - energy.mean()) / energy.std(), gdt_ts, 1)
    threshold = ((0.4 - intercept) / slope + (0.7 - intercept) / slope) / 2
    unseen = labelled_pool(9, count=500)
    expected = (-unseen["energy"] - energy.mean()) / energy.std() > threshold
    found = EnergyClassifier(column="energy").fit(POOLS).predict(unseen)
    np.testing.assert_array_equal(found.near_native, expected)


def test_ec_works_out_a_built_in_column_and_refuses_a_label():
    built_in = EnergyClassifier(column="dl-pro").fit(POOLS)
    assert built_in.slope_ > 0
    assert np.isfinite(built_in.predict(POOLS[0]).score).all()
    with pytest.raises(NotAScore):
        EnergyClassifier(column="gdt_ts").fit(POOLS)


def test_ec_never_turns_a_pool_upside_down_because_larger_proteins_have_worse_models():
    energy = np.array([-3.0, -2, -1])
    small = with_gdt(labelled_pool(0, count=3), [0.9, 0.8, 0.7])
    large = with_gdt(labelled_pool(1, count=3), [0.3, 0.2, 0.1])
    pools = [
        pool.with_columns(replace(pool.column("energy"), values=energy + offset))
        for pool, offset in ((small, 0), (large, -100))
    ]
    found = EnergyClassifier(column="energy").fit(pools).predict(pools[0])
    assert np.argsort(-found.score).tolist() == [0, 1, 2]
