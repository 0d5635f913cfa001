"""A job that reports to the terminal. Progress and notices go to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from decoygui.jobs.job import Executor, Job, Notice, Progress
from decoygui.jobs.settings import TaskSettings


@contextmanager
def terminal_job(
    worker: Executor | None = None, tasks: TaskSettings | None = None
) -> Iterator[Job]:
    """A terminal gets a progress bar, and a log file gets one line for each stage."""
    if not sys.stderr.isatty():
        yield Job(_log, worker, tasks)
        return

    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

    def show(event: object) -> None:
        if isinstance(event, Notice):
            bar.console.print(event.text, markup=False, highlight=False)
        elif isinstance(event, Progress):
            if event.done == 0 or not bar.task_ids:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(event.stage, total=event.total)
            bar.update(bar.task_ids[0], description=event.stage, completed=event.done)

    with bar:
        yield Job(show, worker, tasks)


def _log(event: object) -> None:
    if isinstance(event, Notice):
        click.echo(event.text, err=True)
    elif isinstance(event, Progress) and event.done == 0:
        click.echo(f"{event.stage}...", err=True)
