"""``decoygui rank``."""

from pathlib import Path

import click

import decoygui
from decoygui.cli import options
from decoygui.cli.inputs import load_inputs
from decoygui.cli.output import deliver
from decoygui.cli.terminal import terminal_job
from decoygui.scoring.methods import METHODS


@click.command("rank")
@options.paths
@click.option(
    "--method",
    metavar="NAME",
    default="auto",
    show_default=True,
    help=f"{', '.join(METHODS)}, column:NAME, or the path of a scorer that fit saved.",
)
@options.native()
@options.scores
@options.residues
@click.option(
    "--embedding",
    metavar="MODEL",
    type=options.EXISTING,
    help="Take reconstruction errors from a model that train saved, instead of training.",
)
@options.outputs
def command(
    paths: tuple[Path, ...],
    method: str,
    native: Path | None,
    scores: tuple[Path, ...],
    residues: str | None,
    embedding: Path | None,
    outputs: tuple[Path, ...],
) -> None:
    """Rank the models, best first.

    With the default method it also trains an autoencoder, for each model's reconstruction error.
    """
    from decoygui.scoring.methods import scorer_for
    from decoygui.workflows.export import table_of
    from decoygui.workflows.rank import with_errors

    scorer = scorer_for(method)
    model = None if embedding is None else decoygui.open_model(embedding)
    with terminal_job() as job:
        pools = load_inputs(paths, job, native, scores, residues).pools
        if method == "auto" or model is not None:
            pools = [with_errors(pool, model, job) for pool in pools]
        pools = [decoygui.rank(pool, scorer, job) for pool in pools]
    deliver(table_of(pools), outputs)
