"""``decoygui export``."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from decoygui.cli import options
from decoygui.cli.inputs import load_inputs
from decoygui.cli.output import deliver_pools
from decoygui.cli.terminal import terminal_job
from decoygui.reports.formats import ExportSettings


@click.command("export")
@options.paths
@options.exports
def command(
    paths: tuple[Path, ...],
    outputs: tuple[Path | str, ...],
    per_residue: tuple[Path, ...],
    **chosen: Any,
) -> None:
    """Models that are not ranked yet are ranked by the default method, and nothing is trained."""
    from decoygui.workflows.rank import rank

    with terminal_job() as job:
        loaded = load_inputs(paths, job)
        pools = [pool if "rank" in pool.columns else rank(pool, job=job) for pool in loaded.pools]
    deliver_pools(replace(loaded, pools=pools), outputs, ExportSettings(**chosen), per_residue)
