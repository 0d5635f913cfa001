"""Which models a search tries, and how hard."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from decoygui.embedding.settings import ACTIVATIONS, TrainSettings
from decoygui.problems import Problem
from decoygui.settings import BadSetting, Setting, Settings, setting

MOST_MODELS = 2000


class BadGrid(Problem):
    pass


@dataclass
class SearchSettings(Settings):
    repeats: int = setting(
        3, "Trainings of each model, from different first weights.", minimum=1, maximum=20
    )
    prune: bool = setting(True, "Drop poor models after a short training.")
    seed: int = setting(0, "One seed gives one split and one result.", minimum=0)


@dataclass(frozen=True)
class Grid:
    """Values for some of the `TrainSettings`. Every combination is a model."""

    axes: Mapping[str, Sequence[Any]]

    def __len__(self) -> int:
        return prod(map(len, self.axes.values()))

    def check(self) -> None:
        known = {each.name: each for each in TrainSettings.declared() if each.name != "seed"}
        for name, values in self.axes.items():
            if name not in known:
                raise BadGrid(f"A grid cannot vary {name!r}; choose from {', '.join(known)}.")
            if not values:
                raise BadGrid(f"The grid gives no value for {name}. Give at least one.")
            for value in values:
                _check_value(known[name], value)
        if len(self) > MOST_MODELS:
            raise BadGrid(f"The grid has {len(self):,} models. Keep it to {MOST_MODELS:,}.")

    def models(self, seed: int) -> list[TrainSettings]:
        self.check()
        return [
            TrainSettings(seed=seed).set_params(**dict(zip(self.axes, values, strict=True)))
            for values in product(*self.axes.values())
        ]


PAPER_GRID = Grid(
    {
        "recipe": ["paper"],
        "latent": [2, 5, 10, 20],
        "architecture": ["vanilla", "deep"],
        "encoder": ACTIVATIONS,
        "decoder": ACTIVATIONS,
    }
)


def read_grid(source: str | os.PathLike[str]) -> Grid:
    """``paper``, or a JSON file such as ``{"latent": [2, 5], "dropout": [0, 0.1]}``."""
    if source == "paper":
        return PAPER_GRID
    example = '{"latent": [2, 5], "dropout": [0, 0.1]}'
    try:
        axes = json.loads(Path(source).read_bytes())
    except OSError as error:
        raise BadGrid(f"Cannot read {source}: {error.strerror}. Give paper or a file.") from error
    except ValueError as error:
        raise BadGrid(f"{source} is not JSON ({error}). Write it like {example}.") from error
    if not isinstance(axes, dict):
        raise BadGrid(f"{source} is not a grid. Write it like {example}.")
    grid = Grid({name: each if isinstance(each, list) else [each] for name, each in axes.items()})
    try:
        grid.check()
    except BadGrid as error:
        raise BadGrid(f"{source}: {error}") from error
    return grid


def _check_value(declared: Setting, value: Any) -> None:
    if declared.kind is tuple:
        fits = isinstance(value, list | tuple) and all(type(each) is int for each in value)
        wanted = "a list of whole numbers, as in [[64, 32], [128]]"
    else:
        fits = type(value) is declared.kind or (type(value), declared.kind) == (int, float)
        wanted = f"of type {declared.kind.__name__}"
    if not fits and not (value is None and declared.default is None):
        raise BadGrid(f"Each value of {declared.name} must be {wanted}, and {value!r} is not.")
    try:
        declared.check(value)
    except BadSetting as error:
        raise BadGrid(str(error)) from error
