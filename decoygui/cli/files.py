"""The files that a command line names. A bad one is refused before any work is done."""

import os
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import click

from decoygui.cli.interrupts import stopping
from decoygui.io.output import CannotWrite, require_writable
from decoygui.reports import formats

Name = TypeVar("Name", bound=Path | str)

WRITTEN = "decoygui.written"  # where in the context the files to be written are listed
PROJECTS = "decoygui.projects"  # and the projects, which may be saved over themselves


class _Input(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        _keep_apart("inputs", value, ctx)
        return path


class NativeOrName(click.ParamType[Path | str]):
    """A file, or else a model's name: a native can lie in an archive or a silent file."""

    name = "file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return EXISTING.convert(value, param, ctx) if os.path.lexists(value) else value


class Output(click.ParamType[Path | str]):
    """A file to write, with one of these endings if there are any."""

    name = "file"

    def __init__(self, *endings: str, or_project: bool = False) -> None:
        self._endings = endings
        self._takes_project = or_project or formats.PROJECT in endings

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """A `Path`, or text for a folder, whose closing slash a `Path` would lose."""
        require_writable(value)
        _keep_to_one_option(value, param)
        is_project = self._takes_project and Path(value).suffix.lower() == formats.PROJECT
        if not is_project:
            _keep_apart("outputs", value, ctx)
        meta = click.get_current_context().meta
        meta.setdefault(PROJECTS if is_project else WRITTEN, []).append(value)
        if not self._endings:
            if (ending := Path(value).suffix.lower()) in formats.FOR_POOLS and not is_project:
                self.fail(f"{ending} is another format. Give it an ending of its own.", param, ctx)
            return click.Path(dir_okay=False, path_type=Path).convert(value, param, ctx)
        try:
            if formats.ending_of(value, self._endings) == formats.FOLDER:
                formats.require_empty(value)
                return str(value)
        except CannotWrite as problem:
            self.fail(str(problem), param, ctx)
        return Path(value)


def destination(path: Name) -> Name:
    """A new name if the training was cut short, so that nothing takes it for the finished file."""
    if not stopping.is_set():
        return path
    marks = (f".stopped-{number}" for number in count(1))
    if isinstance(path, str):  # a folder
        names = (f"{Path(path).resolve()}{mark}/" for mark in marks)
    else:
        names = (f"{path.with_suffix('')}{mark}{path.suffix}" for mark in marks)
    return type(path)(next(name for name in names if not os.path.lexists(name)))


def _keep_to_one_option(path: str, option: click.Parameter | None) -> None:
    meta = click.get_current_context().meta
    if meta.setdefault(f"output {Path(path).resolve()}", option) is not option:
        raise click.BadParameter(f"{path} is named for two different results. Give each its own.")


def _keep_apart(side: str, path: str, context: click.Context | None) -> None:
    """Options come in any order, so each side looks for itself among the other's files."""
    if context is not None and Path(path).is_file():
        status = Path(path).stat()
        if context.meta.setdefault(f"file {status.st_dev} {status.st_ino}", side) != side:
            raise click.BadParameter(f"{path} is both an input and an output. Write elsewhere.")


EXISTING = _Input(exists=True, path_type=Path)
