"""Where a command's results go."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from decoygui.cli.terminal import tell, terminal_job
from decoygui.reports.formats import ARRAYS, PROJECT, ExportSettings

if TYPE_CHECKING:
    import pandas as pd

    from decoygui.io.loading import Loaded


def deliver(
    table: "pd.DataFrame",
    outputs: Sequence[Path],
    loaded: "Loaded | None" = None,
    embedding: str | None = None,
) -> None:
    """To each of the files, or as CSV to standard output if there are none.

    A file that holds no table, such as a project, gets the `loaded` pools, and an array gets the
    first one's `embedding`.
    """
    from decoygui.reports.inputs import refuse_inputs
    from decoygui.reports.tables import csv_text, write_table
    from decoygui.workflows.export import export, export_codes

    if not outputs:
        click.echo(csv_text(table), nl=False)
    for path in outputs:
        if loaded is not None and path.suffix.lower() in ARRAYS:
            export_codes(loaded.pools[0], path, embedding)
        elif loaded is not None and path.suffix.lower() == PROJECT:
            export(loaded, path)
        else:
            refuse_inputs(path, loaded.pools if loaded else [])
            write_table(table, path)
        tell(f"Wrote {path}")


def deliver_pools(
    loaded: "Loaded", outputs: Sequence[Path | str], settings: ExportSettings | None = None
) -> None:
    """Ranked pools in each file's format, or their table to standard output."""
    from decoygui.workflows.export import export, table_of

    if not outputs:
        deliver(table_of(loaded.pools), [])
        return
    with terminal_job() as job:
        export(loaded, outputs, settings, job)
    for path in outputs:
        tell(f"Wrote {path}")
