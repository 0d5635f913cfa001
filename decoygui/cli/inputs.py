"""Loading a command's inputs, and saying what was left out."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from decoygui.cli.files import PROJECTS, WRITTEN
from decoygui.reports.formats import TABLES

if TYPE_CHECKING:
    from decoygui.io.loading import Loaded
    from decoygui.jobs.job import Job
    from decoygui.pool import Pool


def load_inputs(
    paths: Sequence[Path],
    job: "Job",
    native: Path | str | None = None,
    scores: Sequence[Path] = (),
    residues: str | None = None,
    added: Sequence[Path] = (),
) -> "Loaded":
    """It holds at least one pool."""
    from decoygui.jobs.job import Notice
    from decoygui.workflows.load import load_all, some_pools, tell_of

    _keep_marks(job)
    loaded = load_all(paths, native, scores, residues, job, added)
    keep_from_outputs(some_pools(loaded))
    tell_of(loaded, job)
    left_out = {Path(each.source).name for each in loaded.skipped}
    for table in (
        path for path in paths if path.suffix.lower() in TABLES and path.name in left_out
    ):
        job.publish(Notice(f"To join a table of scores, give it as --scores {table}"))
    return loaded


def keep_from_outputs(pools: Sequence["Pool"]) -> None:
    """Only the load tells which of a folder's files are inputs."""
    from decoygui.reports.inputs import refuse_inputs

    for path in click.get_current_context().meta.get(WRITTEN, ()):
        refuse_inputs(path, pools)


def _keep_marks(job: "Job") -> None:
    """A command that is run again must not wipe out what the user has done since."""
    context = click.get_current_context()
    for path in map(Path, context.meta.pop(PROJECTS, ())):
        if path.is_file() and not any(map(path.samefile, context.params["paths"])):
            from decoygui.workflows.projects import refuse_marked

            refuse_marked(path, job)
