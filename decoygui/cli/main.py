"""The ``decoygui`` command."""

import importlib
import signal
from typing import Any

import click

from decoygui.problems import Problem

COMMANDS = (
    "inspect",
    "rank",
    "compare",
    "cluster",
    "train",
    "search",
    "embed",
    "walk",
    "fit",
    "evaluate",
    "export",
    "generate",
    "self-test",
)


class Commands(click.Group):
    """Each command is `command` in the module of its name. Anything else opens the window."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (*COMMANDS, "open"):
            return None
        module = importlib.import_module(f"decoygui.cli.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*COMMANDS, "open", "-h", "--help", "--version"):
            args = ["open", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from problem
        except MemoryError as error:
            raise click.ClickException("Out of memory. Try fewer models at a time.") from error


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
    if context.invoked_subcommand != "open":
        # A scheduler's time limit then ends a command as Ctrl-C does, with its scratch removed.
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        context.call_on_close(lambda: signal.signal(signal.SIGTERM, before))
