"""Arguments and options that several commands share."""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from decoygui.cli.files import EXISTING, NativeOrName, Output
from decoygui.reports import formats
from decoygui.settings import Setting, Settings

Command = Callable[..., None]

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


def is_given(name: str) -> bool:
    """Whether the command line has this option, even with its default value."""
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


def native(required: bool = False) -> Callable[[Command], Command]:
    text = "The experimental structure, or a model's name. It adds labels, and changes no score."
    return click.option("--native", type=NativeOrName(), required=required, help=text)


def embedding(use: str) -> Callable[[Command], Command]:
    text = f"{use}: what train -o saved, or a project that has one."
    return click.option("--embedding", metavar="MODEL", type=EXISTING, help=text)


def output(metavar: str, help: str, *endings: str) -> Callable[[Command], Command]:
    """The one file that a command has to write."""
    kind = Output(*endings)
    return click.option("-o", "--output", metavar=metavar, type=kind, required=True, help=help)


def tables(*names: str, help: str, also: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """An option that names files to write a table to, or files with the endings in `also`."""
    kind = Output(*dict.fromkeys((*formats.TABLES, *formats.PAGES, *also)))
    return click.option(*names, metavar="FILE", multiple=True, type=kind, help=help)


def outputs_with(*also: str) -> Callable[[Command], Command]:
    endings = " ".join((*formats.TABLES, *formats.PAGES, *also))
    text = f"Where the table goes: {endings}. Can be repeated. [default: standard output]"
    return tables("-o", "--output", "outputs", help=text, also=also)


outputs = outputs_with()
per_residue = tables("--per-residue", help="Also write each model's values for each residue here.")


def exports(command: Command) -> Command:
    """``-o`` with every format that a ranked pool has, and the `ExportSettings`."""
    text = (
        "What to write: a table (.csv .tsv .json .xlsx), a report (.html .pdf), a project "
        "(.decoyproj), CASP QA (.qa), latent codes (.npy .npz), or the chosen models (FOLDER/ "
        ".silent .tags). Can be repeated. [default: the table to standard output]"
    )
    option = tables("-o", "--output", "outputs", help=text, also=formats.FOR_POOLS)
    return option(per_residue(from_settings(formats.ExportSettings)(command)))


def _integers(text: str) -> tuple[int, ...]:
    try:
        return tuple(int(part) for part in text.split(","))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a list of whole numbers, like 64,32.") from None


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
