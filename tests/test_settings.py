from dataclasses import dataclass

import click
import pytest
from click.testing import CliRunner
from sklearn.base import clone

from decoygui.cli.options import from_settings
from decoygui.settings import BadSetting, Settings, setting


@dataclass
class Oven(Settings):
    heat: float = setting(180.0, "How hot.", minimum=50, maximum=250)
    shelves: tuple[int, ...] = setting((1, 2), "Which shelves.", minimum=1)
    mode: str | None = setting(None, "How.", kind=str, choices=("fan", "grill"))


@click.command()
@from_settings(Oven)
def bake(**settings):
    click.echo(Oven(**settings))


@pytest.mark.parametrize(
    "bad", [{"heat": 300}, {"heat": float("nan")}, {"shelves": (1, 0)}, {"mode": "steam"}]
)
def test_a_value_out_of_range_is_refused(bad):
    with pytest.raises(BadSetting):
        Oven(**bad).check()


def test_scikit_learn_can_clone_settings():
    assert clone(Oven(heat=60, mode="fan")) == Oven(heat=60, mode="fan")


def test_options_come_from_the_declaration():
    run = CliRunner().invoke
    assert run(bake, []).output.strip() == str(Oven())
    assert run(bake, ["--shelves", "3,4"]).output.strip() == str(Oven(shelves=(3, 4)))
    assert run(bake, ["--heat", "9"]).exit_code == 2
