"""Clusters, nearest neighbours, and the best decoys that differ from each other."""

from typing import TYPE_CHECKING

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.columns import Better, Column, Role
from decoygui.geometry.cluster_settings import RMSD, ClusterSettings
from decoygui.geometry.clustering import (
    Distances,
    automatic_clusters,
    automatic_radii,
    find_clusters,
)
from decoygui.geometry.rmsd_clusters import RADII, rmsd_clusters, rmsd_distances
from decoygui.jobs.job import Job, Notice
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.reports.order import eligible_scores

if TYPE_CHECKING:
    import pandas as pd

_DIFFERENT = 4.0  # angstroms: beyond this, two models differ whatever the pool's clusters are
_SAME = 0.01
_FOLD = 3  # models


class NoSuchSpace(Problem):
    pass


class RadiusChosen(Notice):
    pass


def cluster(pool: Pool, settings: ClusterSettings | None = None, job: Job | None = None) -> Pool:
    """Add `cluster`, numbered from the largest, `cluster_size`, `cluster_spread` and
    `representative`. `cluster_table` gives one row for each cluster.
    """
    settings, job = settings or ClusterSettings(), job or Job()
    settings.check()
    between, rows = _distances_in(pool, settings.space, job), pool.distinct
    if settings.radius is not None:
        found = find_clusters(between, rows, settings.radius, job)
    elif settings.space == RMSD:
        found = rmsd_clusters(pool, job)
    else:
        found = automatic_clusters(between, rows, 1e-6, np.inf, job)
    radius, unit = found.radius, "Å" if settings.space == RMSD else ""
    if settings.radius is None and len(rows) > 1:  # a design run has thousands of lone models
        job.publish(RadiusChosen(f"{pool.name}: the cluster radius is {radius:g} {unit}".strip()))

    places = np.searchsorted(rows, pool.first_copy)
    centres, labels = np.unique(found.centres, return_inverse=True)
    spreads = np.bincount(labels, found.distances) / np.maximum(np.bincount(labels) - 1, 1)
    labels = labels[places]
    sizes = np.bincount(labels)
    numbers = np.argsort(np.lexsort((spreads, -sizes))) + 1
    how = f"Clusters in {settings.space} with a radius of {radius:g}, numbered from the largest."
    size = "How many models its cluster has, copies included."
    spread = "The mean distance from its cluster's representative to the other distinct members."
    centre = "Whether it is the member at the centre of its cluster."
    return pool.with_makers({"clusters": settings}).with_columns(
        Column("cluster", numbers[labels], Role.DETAIL, origin=how),
        Column("cluster_size", sizes[labels], Role.SCORE, Better.HIGHER, origin=size),
        Column("cluster_spread", spreads[labels], Role.DETAIL, unit=unit, origin=spread),
        Column(
            "representative", centres[labels] == np.arange(len(pool)), Role.DETAIL, origin=centre
        ),
    )


def cluster_table(pool: Pool) -> "pd.DataFrame":
    """One row for each cluster of a clustered pool. The best are empty until the pool is ranked."""
    import pandas as pd

    scores = pool["score"] if "score" in pool.columns else np.full(len(pool), np.nan)
    by_score = np.argsort(-scores, kind="stable")
    numbers, firsts = np.unique(pool["cluster"][by_score], return_index=True)
    best = by_score[firsts]
    centres = np.flatnonzero(pool["representative"])
    representatives = dict(zip(pool["cluster"][centres], pool.models[centres], strict=True))
    return pd.DataFrame(
        {
            "pool": pool.name,
            "cluster": numbers,
            "size": pool["cluster_size"][best],
            "spread": pool["cluster_spread"][best],
            "representative": [representatives.get(number, "") for number in numbers],
            "best_score": scores[best],
            "best_model": np.where(np.isnan(scores[best]), "", pool.models[best]),
        }
    )


def best_distinct(
    pool: Pool, count: int = 5, radius: float | None = None, job: Job | None = None
) -> Ints:
    """The rows of the best decoys by `score` that are over `radius` angstroms of RMSD apart.

    With no radius, one is chosen from the pool, and shrinks until there are enough. Copies are
    never both taken, nor rejected models, so there can be fewer than `count`.
    """
    scores, job = eligible_scores(pool), job or Job()
    ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(~np.isnan(scores))]
    between = rmsd_distances(pool, job)
    job.stage("Finding the best distinct models")
    if radius is not None or not len(ranked):
        return _spaced(between, ranked, ranked[:0], count, max(radius or 0, _SAME))
    widest = min(automatic_radii(between, pool.distinct, *RADII).different, _DIFFERENT)
    # Junk differs from everything. Tukey's fence keeps it out while there is another choice, but a
    # low-scoring fold that several models share is no junk.
    upper, lower = scores[ranked[[len(ranked) // 4, 3 * len(ranked) // 4]]]
    is_sound = scores >= lower - 1.5 * (upper - lower)
    leaders = _spaced(between, ranked, ranked[:0], 2 * count, widest)
    for row in leaders[~is_sound[leaders]]:
        is_sound[row] = np.sum(between(pool.distinct, np.array([row])) <= widest) >= _FOLD
    chosen: Ints = ranked[:0]
    for candidates in ranked[is_sound[ranked]], ranked:
        for each in np.geomspace(widest, _SAME, 16):
            chosen = _spaced(between, candidates, chosen, count, each)
    return ranked[np.isin(ranked, chosen)]


def neighbours(
    pool: Pool, row: int, count: int = 10, space: str = RMSD, job: Job | None = None
) -> tuple[Ints, Floats]:
    """The rows nearest to one decoy, nearest first and without itself, and their distances."""
    between = _distances_in(pool, space, job or Job())
    distances = between(np.arange(len(pool)), np.array([row]))[:, 0]
    distances[row] = np.inf
    nearest = np.argsort(distances, kind="stable")[: min(count, np.isfinite(distances).sum())]
    return nearest, distances[nearest]


def _spaced(between: Distances, ranked: Ints, chosen: Ints, count: int, radius: float) -> Ints:
    """Go down the ranking, passing over what is within `radius` of a row already chosen."""
    for batch in np.split(ranked, range(2048, len(ranked), 2048)):
        if len(chosen) >= count:
            break
        if len(chosen):
            batch = batch[(between(batch, chosen) > radius).all(axis=1)]
        while len(batch) and len(chosen) < count:
            chosen = np.append(chosen, batch[0])
            batch = batch[1:][between(batch[1:], batch[:1])[:, 0] > radius]
    return chosen


def _distances_in(pool: Pool, space: str, job: Job) -> Distances:
    if space == RMSD:
        return rmsd_distances(pool, job)
    if space not in pool.embeddings:
        known = ", ".join([RMSD, *pool.embeddings])
        raise NoSuchSpace(
            f"{pool.name} has no embedding {space!r}. Make it, or use one of: {known}."
        )
    from scipy.spatial.distance import cdist

    def between(rows: Ints, others: Ints) -> Floats:
        job.check()
        matrix: Floats = cdist(pool.embeddings[space][rows], pool.embeddings[space][others])
        matrix[np.isnan(matrix)] = np.inf
        return matrix

    return between
