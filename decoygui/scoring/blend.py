"""From signals to a predicted GDT_TS, its interval, and the chance of being near-native."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.io.saved import read_saved

WEIGHTS = Path(__file__).parents[1] / "resources" / "auto.weights"
LEVELS = np.linspace(0.005, 0.995, 199)  # at which the errors' quantiles are kept

_EDGE = 0.1  # within this of 0 or 1 a prediction bends, so that it keeps its order and its range


@dataclass(frozen=True)
class Blend:
    base: float
    weights: Mapping[str, float]
    errors: list[float]  # quantiles of (truth - prediction) / `error_scale`, on held-out targets

    def predict(self, signals: Mapping[str, Floats]) -> Floats:
        line = self.base + sum(weight * signals[name] for name, weight in self.weights.items())
        inside = np.clip(line, _EDGE, 1 - _EDGE)
        return np.asarray(inside + _EDGE * np.tanh((line - inside) / _EDGE))

    def quantile(self, predicted: Floats, level: float) -> Floats:
        error = np.interp(level, LEVELS, self.errors)
        return np.clip(predicted + error * error_scale(predicted, error > 0), 0, 1)

    def chance_above(self, predicted: Floats, threshold: float) -> Floats:
        needed = (threshold - predicted) / error_scale(predicted, threshold > predicted)
        return np.asarray(1 - np.interp(needed, self.errors, LEVELS))


def error_scale(predicted: Floats, upwards: Bools | np.bool) -> Floats:
    """A model that looks good can be far worse, but only a middling one can be far better."""
    return np.where(upwards, 2 * predicted * (1 - predicted), predicted.clip(max=0.5)) + 0.05


@cache
def shipped() -> Mapping[str, Any]:
    """The blends `local`, `alone` and `pool`, `local_threshold`, and sequences `trained_on`."""
    facts = read_saved(WEIGHTS, "weights").facts
    return {**facts, **{name: Blend(**facts[name]) for name in ("local", "alone", "pool")}}
