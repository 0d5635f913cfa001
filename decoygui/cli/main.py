"""The ``decoygui`` command."""

import atexit
import gc
import importlib
import io
import os
import sys
from typing import Any

import click

from decoygui.problems import Problem

# Each summary is here and not with its command, so that --help imports none of them.
COMMANDS = {
    "inspect": "Show the pools that the inputs hold, and the files that were skipped.",
    "rank": "Rank the models, best first.",
    "compare": "Measure each model against the native: RMSD, GDT, TM-score and lDDT.",
    "cluster": "Group similar models, by RMSD or in a latent space.",
    "train": "Train an autoencoder on one target's models, and compare it with PCA.",
    "search": "Train a grid of autoencoders on one target, and list them best first.",
    "embed": "Place one target's models in a map: autoencoder, PCA, Isomap or t-SNE.",
    "walk": "Walk through a map of one target, and write the structures on the way.",
    "fit": "Train a scorer on targets whose answers are known.",
    "evaluate": "Judge methods on targets whose answers are known.",
    "export": "Export a project's ranking as it was saved.",
    "generate": "Make decoys from a native, for trials and benchmarks.",
    "self-test": "Run the example through the window, to check an installation.",
}
_OPEN = "open"

atexit.register(gc.freeze)  # or Python would search every imported module for garbage as it ends


class Commands(click.Group):
    """Each command is `command` in the module of its name. Anything else opens the window."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (*COMMANDS, _OPEN):
            return None
        module = importlib.import_module(f"decoygui.cli.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        details = command.callback.__doc__ or ""
        command.help = f"{COMMANDS.get(cmd_name, '')}\n\n    {details}"
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*COMMANDS, _OPEN, "-h", "--help", "--version"):
            _refuse_misspelt(args[0] if args else ".", ctx)
            args = [_OPEN, *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from problem
        except MemoryError as error:
            raise click.ClickException("Out of memory. Try fewer models at a time.") from error
        except BrokenPipeError:
            raise  # as after `| head`, which click ends quietly
        except OSError as error:  # such as a full disk behind standard output
            raise click.ClickException(str(error)) from error


def _refuse_misspelt(word: str, context: click.Context) -> None:
    from difflib import get_close_matches

    near = get_close_matches(word, [*COMMANDS, "--help"], 1)
    if near and not word.startswith("-") and not os.path.lexists(word):
        context.fail(f"There is no command or file {word!r}. Did you mean `decoygui {near[0]}`?")


@click.group(
    "decoygui",
    cls=Commands,
    subcommand_metavar="[PATH... | --demo | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="decoygui")
@click.pass_context
def main(context: click.Context) -> None:
    """Explore and rank protein structure decoys.

    With no command, open the window: empty, on the given files and folders, or with --demo on the
    example.
    """
    from decoygui.caches import lend_to_matplotlib

    lend_to_matplotlib()
    if context.invoked_subcommand != _OPEN:  # the window has its own way to quit
        from decoygui.cli.interrupts import interruptible

        context.with_resource(interruptible())
        if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the locale's encoding
            sys.stdout.reconfigure(errors="backslashreplace")
