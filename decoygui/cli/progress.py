"""Showing a job's progress and notices on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from decoygui.jobs.compiling import Compiling
from decoygui.jobs.job import Notice, Progress


def display(tell: Callable[[str], None]) -> AbstractContextManager[Callable[[object], None]]:
    """A terminal gets a progress bar, and a log file gets one line for each stage."""
    return _bar() if sys.stderr.isatty() else _log(tell)


@contextmanager
def _bar() -> Iterator[Callable[[object], None]]:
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
    compiling = bar.add_task("", total=None, visible=False)

    def show(event: object) -> None:
        if isinstance(event, Notice):
            bar.console.print(event.text, markup=False, highlight=False)
        elif isinstance(event, Compiling):
            bar.update(compiling, description=event.text, visible=event.is_busy)
        elif isinstance(event, Progress):
            if event.done == 0 or not bar.task_ids[1:]:
                for task in bar.task_ids[1:]:
                    bar.remove_task(task)
                bar.add_task(event.stage, total=event.total)
            bar.update(bar.task_ids[1], description=event.stage, completed=event.done)

    with bar:
        yield show


@contextmanager
def _log(tell: Callable[[str], None]) -> Iterator[Callable[[object], None]]:
    is_told = False  # that this stage compiles

    def show(event: object) -> None:
        nonlocal is_told
        if isinstance(event, Notice):
            tell(event.text)
        elif isinstance(event, Compiling) and not is_told:
            tell(f"{event.text}...")
            is_told = True
        elif isinstance(event, Progress) and event.done == 0:
            tell(f"{event.stage}...")
            is_told = False

    yield show
