"""Which models of a large pool get the costly scores."""

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.geometry.clustering import automatic_radii, find_clusters
from decoygui.geometry.pairwise import rmsd_matrix
from decoygui.jobs.job import Job
from decoygui.pool import Pool

RESIDUES = 250_000  # that `local` judges, in about ten seconds of one core
FEWEST = 200

_RADII = 1.0, 8.0  # angstroms


def shortlist(pool: Pool, consensus: Floats, job: Job) -> Ints:
    """The best of every cluster by `consensus`, and then the best of the rest.

    A rare fold has little consensus, and its cluster is what gets it a hearing.
    """
    rows, room = pool.distinct, max(FEWEST, RESIDUES // len(pool.residues))
    if len(rows) <= room:
        return rows

    def between(some: Ints, others: Ints) -> Floats:
        job.check()
        matrix = rmsd_matrix(pool.ca[some], pool.mask[some], pool.ca[others], pool.mask[others])
        return np.nan_to_num(matrix, nan=1e6, copy=False)

    radius = automatic_radii(between, rows, *_RADII).cluster
    order = np.argsort(-consensus[rows], kind="stable")
    while True:
        centres = find_clusters(between, rows, radius, job).centres
        bests = np.unique(centres[order], return_index=True)[1]
        if len(bests) <= 2 * room // 3:
            break
        radius *= 1.3
    rest = np.setdiff1d(np.arange(room), bests)[: room - len(bests)]
    return np.sort(rows[order[np.concatenate([bests, rest])]])
