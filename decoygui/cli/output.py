"""Where a command's results go."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from decoygui.cli import options
from decoygui.cli.files import destination
from decoygui.cli.terminal import tell, terminal_job
from decoygui.reports import formats
from decoygui.reports.formats import ExportSettings
from decoygui.reports.outputs import write_each

if TYPE_CHECKING:
    import pandas as pd

    from decoygui.io.loading import Loaded


def deliver(
    table: "pd.DataFrame",
    outputs: Sequence[Path],
    loaded: "Loaded | None" = None,
    embedding: str | None = None,
    others: "Mapping[Path, pd.DataFrame] | None" = None,
) -> None:
    """To each of the files, or as CSV to standard output if there are none.

    A file that holds no table, such as a project, gets the `loaded` pools, and an array gets the
    first one's `embedding`. `others` are further files, each with a table of its own.
    """
    from decoygui.reports.tables import csv_text, write_table
    from decoygui.workflows.export import export, export_codes

    def write(path: Path, table: "pd.DataFrame") -> None:
        path = destination(path)
        if loaded is not None and path.suffix.lower() in formats.ARRAYS:
            export_codes(loaded.pools[0], path, embedding)
        elif loaded is not None and path.suffix.lower() == formats.PROJECT:
            export(loaded, path)
        else:
            write_table(table, path)
        tell(f"Wrote {path}")

    if not outputs:
        click.echo(csv_text(table), nl=False)
    tables = {**dict.fromkeys(outputs, table), **(others or {})}
    write_each([partial(write, *each) for each in tables.items()])


def deliver_pools(
    loaded: "Loaded",
    outputs: Sequence[Path | str],
    settings: ExportSettings | None = None,
    per_residue: Sequence[Path] = (),
) -> None:
    """Ranked pools in each file's format, or their table to standard output."""
    from decoygui.reports.rows import residue_table, table_of
    from decoygui.workflows.export import export

    endings = {formats.ending_of(path, formats.FOR_POOLS) for path in outputs}
    if endings.isdisjoint(formats.CHOSEN) and any(map(options.is_given, ("choose", "count"))):
        tell("Every model is listed: --choose and --count apply to FOLDER/, .silent and .tags.")

    def write_pools() -> None:
        if not outputs:
            deliver(table_of(loaded.pools), [])
            return
        paths = [destination(path) for path in outputs]
        with terminal_job() as job:
            export(loaded, paths, settings, job)
        for path in paths:
            tell(f"Wrote {path}")

    def write_residues() -> None:
        deliver(residue_table(loaded.pools), per_residue)

    write_each([write_pools, write_residues] if per_residue else [write_pools])
