"""``decoygui compare``."""

from pathlib import Path

import click

from decoygui.cli import options
from decoygui.cli.inputs import load_inputs
from decoygui.cli.output import deliver
from decoygui.cli.terminal import terminal_job
from decoygui.reports.formats import PROJECT


@click.command("compare")
@options.paths
@options.native(required=True)
@options.residues
@click.option("--show-match", is_flag=True, help="Show how the residues were matched.")
@options.outputs_with(PROJECT)
@options.per_residue
def command(
    paths: tuple[Path, ...],
    native: Path | str,
    residues: str | None,
    show_match: bool,
    outputs: tuple[Path, ...],
    per_residue: tuple[Path, ...],
) -> None:
    from decoygui.reports.rows import residue_table, table_of
    from decoygui.workflows.compare import describe_match
    from decoygui.workflows.natives import LABELS

    with terminal_job() as job:
        loaded = load_inputs(paths, job, native, residues=residues)
    pools = [pool for pool in loaded.pools if pool.native is not None]
    for pool in pools if show_match else []:
        # Without -o, standard output is the table's.
        click.echo(f"{pool.name}\n{describe_match(pool)}\n", err=not outputs)
    table = table_of(pools).filter(["pool", "model", *LABELS, "generated"])
    deliver(table, outputs, loaded, others={path: residue_table(pools) for path in per_residue})
