import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from decoygui.columns import Column, Role
from decoygui.geometry import clustering
from decoygui.geometry.cluster_settings import ClusterSettings
from decoygui.geometry.superposition import rmsd
from decoygui.jobs.job import Job
from decoygui.workflows.cluster import (
    NoSuchSpace,
    best_distinct,
    cluster,
    cluster_table,
    neighbours,
)
from tests.geometry.structures import basins, posed
from tests.pools import noisy_pool, pool_of, random_chain


def scored(pool, scores):
    return pool.with_columns(Column("score", np.asarray(scores, float), Role.SCORE))


def rmsd_to(pool, row):
    return rmsd(pool.ca, pool.mask, pool.ca[row], pool.mask[row])


@pytest.mark.parametrize("sizes", [[30, 20, 10], [80, 5], [25], [9, 8, 7, 6, 5, 4, 3, 1]])
@pytest.mark.parametrize("noise", [0.05, 1])
def test_the_automatic_radius_recovers_the_basins(sizes, noise):
    pool, labels = basins(sizes, noise=noise)
    assert cluster(pool)["cluster"].tolist() == (labels + 1).tolist()


@pytest.mark.parametrize("sample", [3000, 20])
def test_each_member_is_within_the_radius_of_its_representative(sample, monkeypatch):
    monkeypatch.setattr(clustering, "SAMPLE", sample)
    pool = cluster(scored(noisy_pool(150), np.arange(150)), ClusterSettings(radius=4.0))
    table = cluster_table(pool)
    assert table["size"].sum() == 150 and table["size"].is_monotonic_decreasing
    for each in table.itertuples():
        members = np.flatnonzero(pool["cluster"] == each.cluster)
        distances = rmsd_to(pool, pool.models.tolist().index(each.representative))[members]
        assert distances.max() <= 4.001
        assert each.spread == pytest.approx(distances.sum() / max(len(members) - 1, 1), abs=1e-3)
        assert (each.size, each.best_score) == (len(members), members.max())


def test_a_large_pool_needs_no_square_matrix():
    pool, labels = basins([12_000, 8_000], length=12, noise=0.1)
    tracemalloc.start()
    found = cluster(pool)["cluster"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found == labels + 1).all()
    assert peak < len(pool) ** 2 / 2


def test_scattered_rows_take_linear_work_and_keep_their_clusters(monkeypatch):
    monkeypatch.setattr(clustering, "SAMPLE", 50)
    points = np.random.default_rng(0).normal(size=(4000, 8)) * 100
    points[:400] = points[0] + points[:400] / 1e4  # one basin
    points[400:600] = points[600:800] + 0.1  # and close pairs
    pairs = []

    def between(rows, others):
        pairs.append(len(rows) * len(others))
        return cdist(points[rows], points[others])

    centres = clustering.find_clusters(between, np.arange(4000), 1.0, Job()).centres
    assert sum(pairs) < 4000 * 250
    assert np.linalg.norm(points - points[centres], axis=1).max() <= 1
    assert len(set(centres[:400])) == 1
    assert np.mean(centres[400:600] == centres[600:800]) > 0.95


def test_an_embedding_is_clustered_by_its_own_distances():
    codes = np.random.default_rng(0).normal(0, 0.01, (40, 2)) + (np.arange(40) % 4 == 0)[:, None]
    pool = cluster(noisy_pool(40).with_embedding("map", codes), ClusterSettings("map"))
    assert pool["cluster"].tolist() == [2, 1, 1, 1] * 10
    with pytest.raises(NoSuchSpace):
        cluster(pool, ClusterSettings("pca"))


@pytest.mark.parametrize("count", [1, 2, 10])
def test_identical_models_are_one_cluster_and_one_choice(count):
    pool = scored(pool_of(posed(np.stack([random_chain(20)] * count))), np.zeros(count))
    assert cluster(pool)["cluster"].tolist() == [1] * count
    assert best_distinct(pool).tolist() == [0]


def test_copies_join_their_original():
    of = np.array(["", "", "", "", "", "model_4.pdb"], object)
    pool = pool_of(basins([3, 2])[0].ca[[0, 1, 2, 3, 4, 4]])
    pool = cluster(pool.with_columns(Column("duplicate_of", of, Role.DETAIL)))
    assert pool["cluster"][5] == pool["cluster"][4] != pool["cluster"][0]
    assert pool["representative"].sum() == 2


def test_a_fragment_is_not_close_to_whole_models():
    pool, _ = basins([6])
    pool.mask[5, 4:] = False
    assert cluster(pool)["cluster"].tolist() == [1, 1, 1, 1, 1, 2]
    assert 5 not in neighbours(pool, 0)[0]


def test_the_best_five_are_the_best_of_five_basins():
    pool, _ = basins([10] * 6)
    assert best_distinct(scored(pool, np.arange(60))).tolist() == [59, 49, 39, 29, 19]


def test_the_best_five_look_closer_when_there_are_fewer_basins_unless_given_a_radius():
    pool = scored(basins([10, 10])[0], [np.nan, *range(19, 0, -1)])
    chosen = best_distinct(pool)
    assert len(chosen) == 5 and {1, 10} <= set(chosen) and 0 not in chosen
    assert best_distinct(pool, radius=3).tolist() == [1, 10]


def test_junk_is_not_among_the_best_five_just_for_being_different():
    pool, labels = basins([30, 1, 1, 1, 1])
    assert best_distinct(scored(pool, 1 - 0.001 * np.arange(34) - (labels > 0))).max() < 30


def test_a_low_scoring_fold_of_several_models_is_among_the_best():
    pool, labels = basins([16, 14, 4])
    best = best_distinct(scored(pool, 1 - 0.001 * np.arange(34) - (labels == 2)), 3)
    assert best.tolist() == [0, 16, 30]


def test_the_best_five_of_one_cloud_do_not_come_from_its_fringe():
    assert best_distinct(scored(noisy_pool(100), -np.arange(100))).max() < 75


def test_neighbours_come_nearest_first_without_the_decoy_itself():
    pool = noisy_pool(30)
    rows, distances = neighbours(pool, 7, count=4)
    assert rows.tolist() == np.argsort(rmsd_to(pool, 7))[1:5].tolist()
    assert distances == pytest.approx(rmsd_to(pool, 7)[rows], abs=1e-3)
