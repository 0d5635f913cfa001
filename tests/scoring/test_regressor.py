from dataclasses import replace

import numpy as np
import pytest

from decoygui.columns import Column, Role
from decoygui.geometry.superposition import rmsd
from decoygui.jobs.job import Job
from decoygui.scoring.fitted import open_scorer, save_scorer
from decoygui.scoring.learner import CannotLearn
from decoygui.scoring.regressor import Regressor, difficulty_of, shipped_regressor
from decoygui.workflows.targets import load_targets
from tests.hinges import hinged, hinged_pool
from tests.pools import noisy_pool, random_chain


def with_rmsd(pool, values):
    return pool.with_columns(Column("rmsd", np.asarray(values, float), Role.LABEL))


def against(pool, native):
    return with_rmsd(pool, rmsd(pool.ca, pool.mask, native, np.ones(len(native), bool)))


def target(length):
    return against(noisy_pool(40, length, seed=length), random_chain(length, seed=length))


def predicted(regressor, pool):
    return regressor.predict(pool).columns[0].values


@pytest.mark.parametrize(("space", "regression"), [("pca", "linear"), ("isomap", "perceptron")])
def test_shared_features_carry_over_to_another_protein(space, regression):
    regressor = Regressor(regression, space).fit([target(length) for length in (24, 28, 36, 40)])
    unseen = target(32)
    assert np.abs(predicted(regressor, unseen) - unseen["rmsd"]).mean() < 0.5 * unseen["rmsd"].std()


def test_the_cap_comes_from_the_training_pools():
    pools = [target(24), target(28)]
    regressor = Regressor(features="codes").fit(pools)
    cap = np.percentile(np.concatenate([pool["rmsd"] for pool in pools]), 95)
    wild = replace(target(32), ca=target(32).ca * 20)
    assert regressor.cap_ == pytest.approx(cap)
    assert predicted(regressor, wild).max() <= cap


def test_labels_on_part_of_a_pool_find_a_native_far_from_the_crowd(tmp_path):
    angles = np.random.default_rng(0).triangular(0, 2, 2, 150)
    pool = against(hinged_pool(angles), hinged([0])[0])
    partly = with_rmsd(pool, np.where(np.arange(150) < 30, pool["rmsd"], np.nan))
    save_scorer(Regressor().fit([partly]), tmp_path / "own.scorer")
    regressor = open_scorer(tmp_path / "own.scorer")
    assert np.corrcoef(predicted(regressor, pool)[30:], pool["rmsd"][30:])[0, 1] > 0.95
    later = hinged_pool([1.8, 0.3, 1.0])
    assert np.argsort(-regressor.predict(later).score).tolist() == [1, 2, 0]
    assert np.isfinite(regressor.predict(target(32)).score).all()


def test_a_map_that_came_out_turned_is_turned_back():
    features = Regressor(latent=2).example(target(24), Job()).features
    turn = np.array([[0, -2], [1, 0]])
    turned = replace(features, codes=features.codes @ turn, peer_codes=features.peer_codes @ turn)
    assert turned.turned_to(features.peer_codes).codes == pytest.approx(features.codes, abs=1e-3)


def test_a_difficulty_learns_only_from_its_own_pools():
    pools = [
        with_rmsd(target(24 + n), np.linspace(low, 9, 40)) for n, low in enumerate((0.69, 0.7, 2))
    ]
    assert [difficulty_of(pool) for pool in pools] == ["easy", "medium", "hard"]
    medium = Regressor(difficulty="medium").fit(pools)
    assert medium.fit_ == pytest.approx(Regressor().fit(pools[1:2]).fit_)
    with pytest.raises(CannotLearn):
        Regressor(difficulty="easy").fit(pools[1:])


def test_too_few_labels_are_refused():
    for pool in (noisy_pool(), target(24).take(np.arange(9))):
        with pytest.raises(CannotLearn):
            Regressor().fit([pool])


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_the_shipped_regressor_scores_a_tiny_pool(count):
    scores = shipped_regressor().predict(noisy_pool(count))
    assert np.isfinite(scores.score).all()
    assert count < 3 or scores.score[0] > scores.score[-1]


def test_a_fragment_does_not_outrank_the_model_that_it_was_cut_from():
    pool = noisy_pool(30).take(np.r_[0, 0:30])
    pool.mask[0, 12:], pool.ca[0, 12:] = False, 0
    score = shipped_regressor().predict(pool).score
    assert score[0] < 0.6 * score[1]


def test_the_shipped_regressors_best_casp_models_are_near_native(real_data):
    [pool] = load_targets(real_data / "pools/test/casp/T0644").pools
    best = np.argsort(-shipped_regressor().predict(pool).score)[:20]
    assert pool["gdt_ts"][best].mean() > np.median(pool["gdt_ts"])
