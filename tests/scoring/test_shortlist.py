import numpy as np
import pytest

from decoygui.jobs.job import Job, Progress
from decoygui.scoring import shortlist
from decoygui.workflows.cluster import cluster
from tests.pools import pool_of, random_chain


@pytest.fixture(autouse=True)
def room_for_six(monkeypatch):
    monkeypatch.setattr(shortlist, "RESIDUES", 0)
    monkeypatch.setattr(shortlist, "FEWEST", 6)


def pool_of_folds(folds, seed):
    ca = np.array([random_chain(80, fold) for fold in folds])
    return pool_of(ca + np.random.default_rng(seed).normal(size=ca.shape) * 0.2)


def test_of_too_many_clusters_the_largest_are_heard_and_then_the_best_loners():
    pool = pool_of_folds([0] * 20 + [*range(1, 11)] + [11] * 3 + [12] * 2, seed=0)
    assert shortlist.shortlist(pool, -np.arange(35.0), Job()).tolist() == [0, 1, 2, 20, 30, 33]


def test_the_shortlists_clusters_serve_that_pool_again_and_no_other():
    pool, events = pool_of_folds([0] * 6 + [1] * 4, seed=1), []
    shortlist.shortlist(pool, np.zeros(10), Job())
    assert cluster(pool, job=Job(events.append))["cluster"].tolist() == [1] * 6 + [2] * 4
    assert not any(isinstance(event, Progress) for event in events)
    assert cluster(pool.take(np.arange(10)[::-1]))["cluster"].tolist() == [2] * 4 + [1] * 6
