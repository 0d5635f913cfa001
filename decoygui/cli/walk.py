"""``decoygui walk``."""

from pathlib import Path
from typing import Any

import click

from decoygui.cli import options
from decoygui.cli.embed import embedding_option, map_of
from decoygui.cli.files import destination
from decoygui.cli.inputs import load_inputs
from decoygui.cli.terminal import tell, terminal_job
from decoygui.embedding.map_settings import MapSettings, WalkSettings, point_of


@click.command("walk")
@options.paths
@options.from_settings(WalkSettings)
@click.option(
    "--from",
    "start",
    metavar="X,Y,...",
    type=point_of,
    help="Follow a line from this point on the first axes, instead of an axis. Without --to, "
    "write the one structure at the point.",
)
@click.option("--to", "end", metavar="X,Y,...", type=point_of, help="Where the line ends.")
@click.option(
    "--through",
    metavar="NAME",
    help="The model to pass through or deform, or native. [default: the middle of the pool]",
)
@options.from_settings(MapSettings)
@embedding_option
@options.native()
@options.residues
@options.output("FILE", "The multi-model PDB file to write.", ".pdb")
def command(
    paths: tuple[Path, ...],
    start: tuple[float, ...] | None,
    end: tuple[float, ...] | None,
    through: str | None,
    embedding: Path | None,
    native: Path | None,
    residues: str | None,
    output: Path,
    **chosen: Any,
) -> None:
    from decoygui.embedding.walks import Line
    from decoygui.workflows.load import only_pool
    from decoygui.workflows.walks import export_walk, walk

    if end and not start:
        raise click.UsageError("--to needs --from.")
    route = WalkSettings(**{each.name: chosen.pop(each.name) for each in WalkSettings.declared()})
    line = Line.between(range(len(start)), start, end) if start else None
    settings = MapSettings(**chosen)
    if route.kind == "deform" and not options.is_given("map"):
        settings.map = "pca"
    if not options.is_given("latent"):
        settings.latent = max(settings.latent, len(start) if start else route.axis)
    with terminal_job(keeps_model=True) as job:
        pool = only_pool(load_inputs(paths, job, native, (), residues))
        walked = walk(map_of(pool, settings, embedding, job), route, line, through, job)
    output = destination(output)
    export_walk(walked, output)
    tell(f"{walked.title}: wrote {len(walked)} to {output}")
