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
@click.option(
    "--near", metavar="MODEL", help="List the other models instead, nearest to this first."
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
    near: str | None,
    native: Path | str | None,
    scores: tuple[Path, ...],
    residues: str | None,
    outputs: tuple[Path, ...],
) -> None:
    if sum(map(bool, (summary, best, near))) > 1:
        raise click.UsageError("Give only one of --summary, --best and --near.")
    if not (embedding or space in (RMSD, "pca") or any(map(is_project, paths))):
        raise click.UsageError(
            "--space is rmsd or pca, unless --embedding or a project has another."
        )
    settings = ClusterSettings("autoencoder" if embedding and space == RMSD else space, radius)
    settings.check()

    import pandas as pd

    from decoygui.workflows.cluster import best_distinct, cluster, cluster_table
    from decoygui.workflows.export import table_of
    from decoygui.workflows.load import only_pool
    from decoygui.workflows.neighbours import neighbour_table
    from decoygui.workflows.rank import rank

    apart = radius if settings.space == RMSD else None
    with terminal_job() as job:
        loaded = load_inputs(paths, job, native, scores, residues)
        pools = []
        for pool in [only_pool(loaded)] if near else loaded.pools:
            pool = _embedded(pool, settings.space, embedding, job)
            if method or not (near or "rank" in pool.columns):
                pool = rank(pool, method or "auto", job)
            pools.append(pool if near else cluster(pool, settings, job))
        loaded = replace(loaded, pools=pools)  # a project keeps every model, with its marks
        table = None
        if near:
            table = neighbour_table(pools[0], near, settings.space, job)
        elif best:
            table = table_of([pool.take(best_distinct(pool, best, apart, job)) for pool in pools])
        elif summary:
            table = pd.concat(map(cluster_table, pools))
    if table is None:
        deliver_pools(loaded, outputs)
    else:
        deliver(table, outputs, loaded)


def _embedded(pool: "Pool", space: str, model: Path | None, job: "Job") -> "Pool":
    if model is not None:
        pool = decoygui.apply_embedding(pool, decoygui.open_model(model), job)
    if space == "pca" and space not in pool.embeddings:
        pca = decoygui.PCA(latent=_PCA_AXES)
        pool = pool.with_embedding(space, pca.fit_transform(pool, job)).with_makers({space: pca})
    return pool
