"""``decoygui generate``."""

from pathlib import Path
from typing import Any

import click

import decoygui
from decoygui.cli import options
from decoygui.cli.files import EXISTING
from decoygui.cli.terminal import tell, terminal_job
from decoygui.geometry.generation.settings import GenerateSettings


@click.command("generate")
@click.argument("native", type=EXISTING)
@click.option("-n", "--count", type=click.IntRange(1), required=True, help="How many decoys.")
@click.option(
    "-o",
    "--output",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="Where they go.",
)
@options.from_settings(GenerateSettings)
def command(native: Path, count: int, output: Path, **settings: Any) -> None:
    """They are made from the answer, so they cannot show how well a method selects real models."""
    with terminal_job() as job:
        decoygui.generate(native, count, output, GenerateSettings(**settings), job)
    tell(f"Wrote {count:,} generated decoys to {output}")
