"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from decoygui.settings import Setting, Settings

Command = Callable[..., None]

EXISTING = click.Path(exists=True, path_type=Path)

paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=EXISTING)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
scores = click.option(
    "--scores",
    metavar="TABLE",
    multiple=True,
    type=EXISTING,
    help="A table of scores or labels to join by model name. Can be repeated.",
)
residues = click.option(
    "--residues",
    metavar="SELECTION",
    help="Use only these residues, such as 10-80, A, A:5-60,B or plddt>70.",
)


def native(required: bool = False) -> Callable[[Command], Command]:
    text = "The experimental structure. It adds labels, and never changes a score."
    return click.option("--native", metavar="FILE", type=EXISTING, required=required, help=text)


def _check_endings(
    context: click.Context, option: click.Parameter, files: tuple[Path, ...]
) -> tuple[Path, ...]:
    from decoygui.reports.tables import WRITERS

    for file in files:
        if file.suffix.lower() not in WRITERS:
            raise click.BadParameter(f"{file} must end in one of {' '.join(WRITERS)}")
    return files


def tables(*names: str, help: str) -> Callable[[Command], Command]:
    """An option that names table files to write."""
    kind = click.Path(dir_okay=False, path_type=Path)
    return click.option(
        *names, metavar="FILE", multiple=True, type=kind, callback=_check_endings, help=help
    )


outputs = tables(
    "-o",
    "--output",
    "outputs",
    help="Where the table goes: .csv, .json or .xlsx. Can be repeated. [default: standard output]",
)


def _integers(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split(","))


def _type_of(each: Setting) -> Any:
    if each.choices:
        return click.Choice(each.choices)
    if each.kind is tuple:
        return _integers
    if each.minimum is None and each.maximum is None:
        return each.kind
    ranges: dict[type, Any] = {int: click.IntRange, float: click.FloatRange}
    return ranges[each.kind](each.minimum, each.maximum)


def from_settings(settings: type[Settings]) -> Callable[[Command], Command]:
    """One option for each setting. The command gets them as keyword arguments."""

    def decorate(command: Command) -> Command:
        for each in reversed(settings.declared()):
            name = each.name.replace("_", "-")
            is_list = each.kind is tuple
            command = click.option(
                f"--{name}/--no-{name}" if each.kind is bool else f"--{name}",
                type=_type_of(each),
                default=",".join(map(str, each.default))
                if is_list and each.default
                else each.default,
                metavar="N,N,..." if is_list else None,
                show_default=True,
                help=f"{each.help} In {each.unit}." if each.unit else each.help,
            )(command)
        return command

    return decorate
