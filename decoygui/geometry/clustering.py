"""Clusters of a given radius about real members (Daura and others, 1999).

The member with the most neighbours takes them as its cluster, and this repeats on the rest. In a
large pool the neighbours are counted within a sample, so time and memory grow linearly.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.jobs.job import Job

Distances = Callable[[Ints, Ints], Floats]  # rows, other rows -> their matrix; inf if unrelated

SAMPLE = 3000
_MOST_SAMPLES = 3  # more scattered rows than this many samples are clustered in halves
_PAIRS_AT_ONCE = 4_000_000
_RADIUS_SAMPLE = 500
_RADII_TRIED = 24
_CHANCE_SILHOUETTE = 0.1  # any cut through a single cloud reaches about this
_CLEAR_SILHOUETTE = 0.25
_DOMINANT_SHARE = 0.75


@dataclass(frozen=True, eq=False)
class Membership:
    centres: Ints  # for each row, the row that represents its cluster
    distances: Floats  # to that row
    radius: float


def find_clusters(between: Distances, rows: Ints, radius: float, job: Job) -> Membership:
    """Every one of `rows` ends within `radius` of its centre."""
    found = Membership(np.empty(len(rows), int), np.zeros(len(rows)), radius)
    parts: list[Ints] = [np.arange(len(rows))]
    job.stage("Clustering", len(rows))
    while parts:
        left = parts.pop()
        sample = rows[_sample(left, SAMPLE)]
        order, labels = _leaders(between(sample, sample), radius)
        is_alone = np.bincount(labels) == 1
        # Rows that are near nothing would each have to meet all the others.
        is_scattered = len(left) > _MOST_SAMPLES * SAMPLE and is_alone.sum() > len(sample) / 2
        leaders = np.searchsorted(rows, sample[order[~is_alone] if is_scattered else order])
        left = _gather(between, rows, leaders, left, found, job)
        halves = _halves(between, rows, left) if is_scattered and len(left) else [left]
        parts += [each for each in halves if len(each)]
    return found


def automatic_clusters(
    between: Distances, rows: Ints, smallest: float, largest: float, job: Job
) -> Membership:
    """The radius is rounded, so that giving it as it is shown finds the same clusters."""
    job.stage("Choosing a radius")
    radius = automatic_radii(between, rows, smallest, largest).cluster
    return find_clusters(between, rows, float(f"{radius:.3g}"), job)


def _gather(
    between: Distances, rows: Ints, leaders: Ints, left: Ints, found: Membership, job: Job
) -> Ints:
    """Give each of `left` to the first leader within the radius, and return the rest."""
    found.centres[leaders] = rows[leaders]
    job.advance(len(leaders))
    left = left[~np.isin(left, leaders)]
    while len(left) and len(leaders):
        count = max(_PAIRS_AT_ONCE // len(left), 1)
        centres, leaders = rows[leaders[:count]], leaders[count:]
        distances = between(rows[left], centres)
        first = np.argmax(distances <= found.radius, axis=1)
        distance = distances[np.arange(len(left)), first]
        joins = distance <= found.radius
        found.centres[left[joins]] = centres[first[joins]]
        found.distances[left[joins]] = distance[joins]
        left = left[~joins]
        job.advance(int(joins.sum()))
    return left


def _halves(between: Distances, rows: Ints, left: Ints) -> list[Ints]:
    """Cut between two distant rows, which seldom parts close neighbours."""

    def to(place: int) -> Floats:
        return np.minimum(between(rows[left], rows[left[[place]]])[:, 0], 1e9)

    to_one = to(int(np.argmax(to(0))))
    order = np.argsort(to_one - to(int(np.argmax(to_one))), kind="stable")
    return [np.sort(half) for half in np.array_split(left[order], 2)]


@dataclass(frozen=True)
class Radii:
    cluster: float
    # What makes two rows different. Without basins to choose among, the cluster radius would reach
    # only the pool's fringe, so this is then the lower quartile of the distances.
    different: float


def automatic_radii(between: Distances, rows: Ints, smallest: float, largest: float) -> Radii:
    """Find the radius in this range whose clusters are best told apart, judged on a sample."""
    sample = _sample(rows, _RADIUS_SAMPLE)
    matrix = between(sample, sample)
    pairs = matrix[np.triu_indices(len(sample), 1)]
    pairs = pairs[np.isfinite(pairs) & (pairs > 0)]
    if not len(pairs):
        return Radii(smallest, smallest)
    low, close, high = np.clip(np.quantile(pairs, [0.02, 0.25, 0.9]), smallest, largest).tolist()
    radii = np.geomspace(low, high, _RADII_TRIED)
    capped = np.minimum(matrix, 2 * pairs.max())
    silhouettes = np.array([_silhouette(capped, _leaders(matrix, each)[1]) for each in radii])
    if silhouettes.max() < _CHANCE_SILHOUETTE:
        return Radii(high, close)
    # Where several radii give the same clusters, the middle one suits the unsampled rows best.
    radius = float(np.median(radii[silhouettes >= silhouettes.max() - 1e-6]))
    is_dominated = np.mean(_leaders(matrix, radius)[1] == 0) > _DOMINANT_SHARE
    has_basins = silhouettes.max() >= _CLEAR_SILHOUETTE and not is_dominated
    return Radii(radius, radius if has_basins else min(close, radius))


def _sample(rows: Ints, count: int) -> Ints:
    if len(rows) <= count:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, count, replace=False))


def _leaders(matrix: Floats, radius: float) -> tuple[Ints, Ints]:
    """The centres in the order found, and each row's place in that order."""
    near = matrix <= radius
    np.fill_diagonal(near, True)
    counts = near.sum(axis=0)
    labels = np.full(len(matrix), -1)
    leaders: list[int] = []
    while counts.max() > 1:
        tied, free = np.flatnonzero(counts == counts.max()), labels < 0
        tied = tied[near[tied[0], tied]]  # rivals for one cluster; the most central wins
        closeness = np.where(near[tied] & free, matrix[tied], 0).sum(axis=1)
        leaders.append(int(tied[np.argmin(closeness)]))
        members = near[leaders[-1]] & free
        labels[members] = len(leaders) - 1
        counts -= near[members].sum(axis=0)
        counts[members] = 0
    alone = np.flatnonzero(labels < 0)
    labels[alone] = len(leaders) + np.arange(len(alone))
    return np.array([*leaders, *alone], int), labels


def _silhouette(matrix: Floats, labels: Ints) -> float:
    """Rousseeuw's mean silhouette. Lone members score zero and are nobody's next cluster."""
    sizes = np.bincount(labels)
    groups = np.flatnonzero(sizes > 1)
    if len(groups) < 2:
        return 0.0
    members = labels[:, None] == groups
    grouped = members.any(axis=1)
    totals = matrix[grouped] @ members.astype(matrix.dtype)
    own = totals[members[grouped]] / (sizes[labels[grouped]] - 1)
    other = np.where(members[grouped], np.inf, totals / sizes[groups]).min(axis=1)
    return float(((other - own) / np.maximum(own, other)).sum() / len(labels))
