"""``decoygui [PATH...]`` and ``decoygui --demo``."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from decoygui.cli import rank
from decoygui.cli.files import EXISTING
from decoygui.cli.interrupts import interruptible
from decoygui.cli.terminal import tell, terminal_job
from decoygui.problems import Problem


class NoWindow(Problem):
    pass


@click.command("open")
@click.argument("paths", metavar="[PATH...]", nargs=-1, type=EXISTING)
@click.option("--demo", is_flag=True, help="Open the example.")
@click.pass_context
def command(context: click.Context, paths: tuple[Path, ...], demo: bool) -> None:
    """Open the window."""
    if has_display():
        with importing_qt():
            from decoygui.gui.app import run
        context.exit(run(list(paths), demo))
    if not demo:
        raise NoWindow("There is no display. To rank without one: decoygui rank PATH -o FILE.csv")

    from decoygui.workflows.example import EXAMPLE_NATIVE, example_path

    context.with_resource(interruptible())
    tell("There is no display, so the example is ranked here.")
    with terminal_job() as job:
        example = example_path(job)
    result = Path("example-ranking.csv").resolve()
    context.invoke(rank.command, paths=(example,), native=EXAMPLE_NATIVE, outputs=(result,))


@contextmanager
def importing_qt() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise NoWindow(f"The window needs a library that is not installed: {error}") from error


def has_display() -> bool:
    signs = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(os.environ.get(sign) for sign in signs)
