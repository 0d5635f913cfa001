"""``decoygui self-test``."""

import os

import click

from decoygui.cli.open import has_display, importing_qt


@click.command("self-test")
def command() -> None:
    if not has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with importing_qt():
        from decoygui.gui.self_test import self_test

    self_test(lambda step: click.echo(f"ok  {step}"))
    click.echo("Everything works.")
