"""Which models of a large pool get the costly scores."""

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.geometry.rmsd_clusters import rmsd_clusters
from decoygui.jobs.job import Job
from decoygui.pool import Pool

RESIDUES = 250_000  # that `local` judges, in about ten seconds of one core
FEWEST = 200


def shortlist(pool: Pool, consensus: Floats, job: Job) -> Ints:
    """The best of every cluster by `consensus`, and then the best of the rest.

    A rare fold has little consensus, and its cluster is what gets it a hearing. Where there are
    too many clusters for two thirds of the list, the largest are heard.
    """
    rows, room = pool.distinct, max(FEWEST, RESIDUES // len(pool.residues))
    if len(rows) <= room:
        return rows

    order = np.argsort(-consensus[rows], kind="stable")
    centres = rmsd_clusters(pool, job).centres[order]
    _, bests, sizes = np.unique(centres, return_index=True, return_counts=True)
    bests = bests[np.lexsort((bests, -sizes))[: 2 * room // 3]]
    rest = np.setdiff1d(np.arange(room), bests)[: room - len(bests)]
    return np.sort(rows[order[np.concatenate([bests, rest])]])
