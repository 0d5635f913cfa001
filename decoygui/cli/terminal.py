"""A job that reports to the terminal. Progress and notices go to standard error."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

from decoygui.cli import interrupts

if TYPE_CHECKING:
    from decoygui.jobs.job import Job
    from decoygui.jobs.settings import TaskSettings
    from decoygui.jobs.worker import Worker


@contextmanager
def terminal_job(tasks: "TaskSettings | None" = None, keeps_model: bool = False) -> Iterator["Job"]:
    """With `keeps_model`, Ctrl-C after an autoencoder's first epoch acts as the window's Stop."""
    from decoygui.cli.progress import display
    from decoygui.jobs.compiling import compiling_shown
    from decoygui.jobs.job import TRAINING, Job, Notice, Progress

    def listen(event: object) -> None:
        if interrupts.stopping.is_set():
            if interrupts.has_model.is_set():
                interrupts.has_model.clear()
                show(Notice("Going on with the model so far. Press Ctrl-C again to discard it."))
        elif keeps_model and isinstance(event, Progress) and event.stage == TRAINING and event.done:
            interrupts.has_model.set()
        show(event)

    with display(tell) as show, new_worker() as worker:
        job = Job(listen, worker, tasks)
        job.cancelled, job.stopping = interrupts.interrupted, interrupts.stopping
        try:
            with compiling_shown(job):
                yield job
        finally:
            interrupts.has_model.clear()


def tell(text: str) -> None:
    """One line on standard error. A log on a full disk must not end the work."""
    with suppress(OSError):
        click.echo(text, err=True)


def new_worker() -> "Worker":
    from decoygui.jobs.worker import Worker

    return Worker(_warm_up)


def _warm_up() -> None:
    from decoygui.embedding.autoencoder import warm_up

    warm_up()
