"""What the commands that take labelled targets share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from decoygui.cli.files import EXISTING
from decoygui.cli.inputs import keep_from_outputs
from decoygui.jobs.job import Job, Notice

if TYPE_CHECKING:
    from decoygui.pool import Pool

argument = click.argument("paths", metavar="TARGET...", nargs=-1, required=True, type=EXISTING)
natives = click.option(
    "--natives",
    metavar="PATH",
    multiple=True,
    type=EXISTING,
    help="Further experimental structures for DL-Pro to pretrain on. Can be repeated.",
)


def pools_of(paths: Sequence[Path], job: Job) -> list["Pool"]:
    from decoygui.workflows.targets import load_targets

    loaded = load_targets(paths, job)
    keep_from_outputs(loaded.pools)
    for each in loaded.skipped:
        job.publish(Notice(f"Skipped {each.source}: {each.reason}"))
    return loaded.pools
