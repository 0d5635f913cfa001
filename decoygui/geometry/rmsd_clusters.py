"""A pool's RMSDs as clustering takes them, and its clusters at the automatic radius."""

import numpy as np
from xxhash import xxh3_128

from decoygui.arrays import Floats, Ints
from decoygui.geometry.clustering import Distances, Membership, automatic_clusters
from decoygui.geometry.pairwise import rmsd_matrix
from decoygui.jobs.job import Job
from decoygui.pool import Pool

RADII = 0.5, 8.0  # angstroms: from the same structure to another fold

_LEAST_OVERLAP = 0.5  # a fragment fits everything, so its low RMSD says nothing

# Ranking a large pool clusters it, and the report or the window asks for the same clusters next.
_latest: dict[bytes, Membership] = {}


def rmsd_distances(pool: Pool, job: Job) -> Distances:
    def between(rows: Ints, others: Ints) -> Floats:
        job.check()
        ca, mask = (None, None) if others is rows else (pool.ca[others], pool.mask[others])
        matrix = rmsd_matrix(pool.ca[rows], pool.mask[rows], ca, mask, _LEAST_OVERLAP)
        matrix[np.isnan(matrix)] = np.inf
        return matrix

    return between


def rmsd_clusters(pool: Pool, job: Job) -> Membership:
    """Of the pool's distinct rows."""
    rows, digest = pool.distinct, xxh3_128()
    for array in pool.ca, pool.mask, rows:
        digest.update(np.ascontiguousarray(array).data)
    if (found := _latest.get(digest.digest())) is None:
        found = automatic_clusters(rmsd_distances(pool, job), rows, *RADII, job)
        _latest.clear()
        _latest[digest.digest()] = found
    return found
