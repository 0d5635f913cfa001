"""The ranking report, with whatever quick analyses the pools still lack."""

from dataclasses import replace

import pandas as pd

from decoygui.embedding.pca import PCA
from decoygui.io.loading import Loaded
from decoygui.jobs.job import Job
from decoygui.jobs.quiet import Silent
from decoygui.pool import Pool
from decoygui.reports.document import Document
from decoygui.reports.order import best_first
from decoygui.reports.ranking import MOST_DESCRIBED, ranking_report
from decoygui.workflows.cluster import cluster, cluster_table

_FEWEST_TO_MAP = 6  # distinct models; fewer make no landscape and no clusters worth a page


def report(loaded: Loaded, job: Job) -> Document:
    """A pool with no clusters or map gets them here. No network is trained."""
    pools, described = loaded.pools, []
    job.stage("Preparing the report", len(pools[:MOST_DESCRIBED]))
    for pool in pools[:MOST_DESCRIBED]:
        best_first(pool)  # an unranked pool fails before the work
        described.append(_completed(pool, Silent(job)))
        job.advance()
    clusters = [
        cluster_table(pool) if "representative" in pool.columns else pd.DataFrame()
        for pool in described
    ]
    completed = replace(loaded, pools=[*described, *pools[MOST_DESCRIBED:]])
    return ranking_report(completed, clusters, job)


def _completed(pool: Pool, job: Job) -> Pool:
    if len(pool.distinct) < _FEWEST_TO_MAP:
        return pool
    if not pool.embeddings:
        pool = pool.with_embedding("pca", PCA(latent=2).fit_transform(pool, job))
    return pool if "representative" in pool.columns else cluster(pool, job=job)
