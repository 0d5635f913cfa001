"""``decoygui rank``."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import decoygui
from decoygui.cli import options
from decoygui.cli.files import EXISTING
from decoygui.cli.inputs import load_inputs
from decoygui.cli.methods import Method
from decoygui.cli.output import deliver_pools
from decoygui.cli.terminal import terminal_job
from decoygui.jobs.settings import TaskSettings
from decoygui.reports.formats import ExportSettings
from decoygui.scoring.methods import CHOICES

_POOLS_REMARKED_ON = 10  # the report has the verdicts on all


@click.command("rank")
@options.paths
@click.option("--method", type=Method(), default="auto", show_default=True, help=f"{CHOICES}.")
@click.option(
    "--add",
    metavar="PATH",
    multiple=True,
    type=EXISTING,
    help="More models for a project's pool, which keeps its flags and notes. Can be repeated.",
)
@options.native()
@options.scores
@options.residues
@options.embedding("Take reconstruction errors from this autoencoder, instead of training")
@options.exports
@options.from_settings(TaskSettings)
def command(
    paths: tuple[Path, ...],
    method: str,
    add: tuple[Path, ...],
    native: Path | None,
    scores: tuple[Path, ...],
    residues: str | None,
    embedding: Path | None,
    outputs: tuple[Path | str, ...],
    per_residue: tuple[Path, ...],
    scheduler: str,
    processes: int | None,
    **chosen: Any,
) -> None:
    """The default method also trains an autoencoder, for each model's reconstruction error."""
    from decoygui.jobs.job import Notice
    from decoygui.reports.order import NO_CONSENSUS, is_ranked_by_itself
    from decoygui.scoring.verdicts import verdicts
    from decoygui.workflows.analyse import trains_too
    from decoygui.workflows.rank_many import analyse_all

    model = None if embedding is None else decoygui.open_model(embedding)
    with terminal_job(TaskSettings(scheduler, processes), keeps_model=True) as job:
        loaded = load_inputs(paths, job, native, scores, residues, add)
        pools = loaded.pools
        if model is None and trains_too(pools[0], method):
            job.prepare_to_train()  # it imports TensorFlow while the pools are ranked
        pools = analyse_all(pools, method, model, job)
        for pool in pools[:_POOLS_REMARKED_ON]:
            for verdict in verdicts(pool):
                job.publish(replace(verdict, text=f"{pool.name}: {verdict.text}"))
            if is_ranked_by_itself(pool):
                job.publish(Notice(f"{pool.name}: {NO_CONSENSUS}"))
    deliver_pools(replace(loaded, pools=pools), outputs, ExportSettings(**chosen), per_residue)
