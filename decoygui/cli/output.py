"""Where a command's table goes."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd


def deliver(table: "pd.DataFrame", outputs: Sequence[Path]) -> None:
    """To each of the files, or as CSV to standard output if there are none."""
    from decoygui.reports.tables import csv_text, write_table

    if not outputs:
        click.echo(csv_text(table), nl=False)
    for path in outputs:
        write_table(table, path)
        click.echo(f"Wrote {path}", err=True)
