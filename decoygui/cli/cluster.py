"""``decoygui cluster``."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

import decoygui
from decoygui.cli import options
from decoygui.cli.inputs import load_inputs
from decoygui.cli.methods import Method
from decoygui.cli.output import deliver, deliver_pools
from decoygui.cli.terminal import terminal_job
from decoygui.geometry.cluster_settings import RMSD, ClusterSettings
from decoygui.io.project.opening import is_project
from decoygui.reports.formats import PROJECT

if TYPE_CHECKING:
    from decoygui.jobs.job import Job
    from decoygui.pool import Pool

_PCA_AXES = 10


@click.command("cluster")
@options.paths
@options.from_settings(ClusterSettings)
@options.embedding("Cluster in the latent space of this autoencoder")
@click.option(
    "--method",
    type=Method(),
    help="What to score by, as in rank. [default: a project's ranking, or auto]",
)
@click.option("--summary", is_flag=True, help="Write one row a cluster, not one a model.")
@click.option(
    "--best",
    metavar="N",
    type=click.IntRange(1),
    help="Write only the N best models that all differ from each other.",
)
@options.native()
@options.scores
@options.residues
@options.outputs_with(PROJECT)
def command(
    paths: tuple[Path, ...],
    space: str,
    radius: float | None,
    embedding: Path | None,
    method: str | None,
    summary: bool,
    best: int | None,
    native: Path | str | None,
    scores: tuple[Path, ...],
    residues: str | None,
    outputs: tuple[Path, ...],
) -> None:
    if summary and best:
        raise click.UsageError("Give --summary or --best, not both.")
    if not (embedding or space in (RMSD, "pca") or any(map(is_project, paths))):
        raise click.UsageError(
            "--space is rmsd or pca, unless --embedding or a project has another."
        )
    settings = ClusterSettings("autoencoder" if embedding and space == RMSD else space, radius)
    settings.check()

    import pandas as pd

    from decoygui.workflows.cluster import best_distinct, cluster, cluster_table
    from decoygui.workflows.export import table_of
    from decoygui.workflows.rank import rank

    apart = radius if settings.space == RMSD else None
    pools = []
    with terminal_job() as job:
        loaded = load_inputs(paths, job, native, scores, residues)
        for pool in loaded.pools:
            pool = _embedded(pool, settings.space, embedding, job)
            if method or "rank" not in pool.columns:
                pool = rank(pool, method or "auto", job)
            pools.append(cluster(pool, settings, job))
        loaded = replace(loaded, pools=pools)  # a project keeps every model, with its marks
        if best:
            pools = [pool.take(best_distinct(pool, best, apart, job)) for pool in pools]
    if summary or best:
        deliver(
            pd.concat(map(cluster_table, pools)) if summary else table_of(pools), outputs, loaded
        )
    else:
        deliver_pools(loaded, outputs)


def _embedded(pool: "Pool", space: str, model: Path | None, job: "Job") -> "Pool":
    if model is not None:
        pool = decoygui.apply_embedding(pool, decoygui.open_model(model), job)
    if space == "pca" and space not in pool.embeddings:
        pca = decoygui.PCA(latent=_PCA_AXES)
        pool = pool.with_embedding(space, pca.fit_transform(pool, job)).with_makers({space: pca})
    return pool
