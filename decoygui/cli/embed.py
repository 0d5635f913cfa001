"""``decoygui embed``."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import decoygui
from decoygui.cli import options
from decoygui.cli.files import EXISTING
from decoygui.cli.inputs import load_inputs
from decoygui.cli.output import deliver
from decoygui.cli.terminal import terminal_job
from decoygui.embedding.map_settings import MapSettings
from decoygui.reports.formats import ARRAYS, PROJECT

if TYPE_CHECKING:
    from decoygui.jobs.job import Job
    from decoygui.pool import Pool
    from decoygui.workflows.maps import Map

embedding_option = options.embedding("Use this autoencoder, instead of training one")


def map_of(pool: "Pool", settings: MapSettings, embedding: Path | None, job: "Job") -> "Map":
    """A project's own autoencoder serves, unless the command asks for another."""
    model = None if embedding is None else decoygui.open_model(embedding)
    wants_another = options.is_given("latent") or options.is_given("seed")
    if model is None and settings.map == "autoencoder" and not wants_another:
        model = pool.makers.get("autoencoder")
    return decoygui.make_map(pool, settings, model, job)


@click.command("embed")
@options.paths
@options.from_settings(MapSettings)
@embedding_option
@click.option(
    "--place",
    metavar="PATH",
    multiple=True,
    type=EXISTING,
    help="More models of the protein, to place in the map without changing it. Can be repeated.",
)
@options.native()
@options.scores
@options.residues
@options.outputs_with(*ARRAYS, PROJECT)
def command(
    paths: tuple[Path, ...],
    embedding: Path | None,
    place: tuple[Path, ...],
    native: Path | None,
    scores: tuple[Path, ...],
    residues: str | None,
    outputs: tuple[Path, ...],
    **chosen: Any,
) -> None:
    """The native, if given, is placed in the map too, and never shapes it."""
    from decoygui.workflows.load import only_pool
    from decoygui.workflows.maps import code_table

    with terminal_job(keeps_model=True) as job:
        loaded = load_inputs(paths, job, native, scores, residues)
        pool = only_pool(loaded)
        others = load_inputs(place, job, native, (), residues).pools if place else []
        made = map_of(pool, MapSettings(**chosen), embedding, job)
        table = code_table(made, others, job)
    deliver(table, outputs, replace(loaded, pools=[made.pool]), made.name)
