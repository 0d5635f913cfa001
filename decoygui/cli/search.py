"""``decoygui search``."""

from pathlib import Path
from typing import Any

import click

from decoygui.cli import options
from decoygui.cli.inputs import load_inputs
from decoygui.cli.output import deliver
from decoygui.cli.terminal import terminal_job
from decoygui.embedding.grid import SearchSettings, read_grid
from decoygui.jobs.settings import TaskSettings


@click.command("search")
@options.paths
@click.option(
    "--grid",
    "source",
    metavar="paper|FILE",
    default="paper",
    show_default=True,
    help="The paper's 128 models, or a JSON file that gives a list of values for each setting.",
)
@options.from_settings(SearchSettings)
@click.option(
    "--journal",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep finished trainings here, and resume from it. "
    "[default: beside the first -o, until the search ends]",
)
@options.residues
@options.outputs
@options.from_settings(TaskSettings)
def command(
    paths: tuple[Path, ...],
    source: str,
    journal: Path | None,
    residues: str | None,
    outputs: tuple[Path, ...],
    scheduler: str,
    processes: int | None,
    **chosen: Any,
) -> None:
    """After an interruption, the same command goes on from where it was."""
    from decoygui.workflows.load import only_pool
    from decoygui.workflows.search import search, search_table

    grid = read_grid(source)
    passing = Path(f"{outputs[0]}.journal") if outputs and journal is None else None
    with terminal_job(TaskSettings(scheduler, processes)) as job:
        job.prepare_to_train()
        pool = only_pool(load_inputs(paths, job, residues=residues))
        rows = search(pool, grid, SearchSettings(**chosen), journal or passing, job)
    deliver(search_table(rows), outputs)
    if rows[0].status != "done":
        raise click.ClickException(f"No model could be trained. The first: {rows[0].note}")
    if passing is not None:
        passing.unlink()
