"""How a network is trained: as the paper did, or as suits the size of the pool."""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.embedding.settings import TrainSettings

_WARM_UP_STEPS = 30
_EPOCH_STEPS = 48  # a small pool is passed over several times in an epoch, to come near this
_MOST_STEPS = 20_000
_FEWEST_EPOCHS = 8


@dataclass(frozen=True)
class Recipe:
    epochs: int
    batch_size: int
    learning_rate: float
    passes: int = 1  # over the training decoys in each epoch
    anneals: bool = False  # the rate warms up, and then falls along a cosine
    noise: float = 0.0  # added to the inputs, as a share of their spread
    blending: float = 0.0  # the furthest that a decoy is moved towards another, as a share
    weight_decay: float = 0.0
    averaging: float = 1.0  # the newest weights' share in the running average that is judged
    keeps_best: bool = False
    patience: int | None = None  # stop after this many epochs with no better validation error

    def steps_per_epoch(self, decoys: int) -> int:
        return -(-self.passes * decoys // self.batch_size)

    def rates(self, steps: Ints, decoys: int) -> Floats:
        """The learning rate at each of these steps, counted from 1."""
        if not self.anneals:
            return np.full(len(steps), self.learning_rate)
        progress = (steps - 1) / (self.epochs * self.steps_per_epoch(decoys))
        shares = np.minimum(steps / _WARM_UP_STEPS, 1) * (1 + np.cos(np.pi * progress)) / 2
        rates: Floats = self.learning_rate * shares
        return rates


def recipe_of(settings: TrainSettings, decoys: int) -> Recipe:
    """The recipe for this many training decoys, under whatever the user has set."""
    if settings.recipe == "paper":
        return Recipe(
            settings.epochs or 100, settings.batch_size or 256, settings.learning_rate or 0.008
        )
    batch_size = settings.batch_size or (64 if decoys < 4000 else 128)
    passes = max(1, round(_EPOCH_STEPS * batch_size / decoys))
    steps = min(110 * decoys**0.42, _MOST_STEPS)
    epochs = settings.epochs or max(_FEWEST_EPOCHS, round(steps * batch_size / (passes * decoys)))
    return Recipe(
        epochs,
        batch_size,
        settings.learning_rate or 0.003,
        passes,
        anneals=True,
        # The fewer the decoys, in all and for each axis, the more the network is held back.
        noise=0.3 * min(1, (1000 / decoys) ** 0.3),
        blending=0.6 * min(1, 12 * settings.latent / decoys),
        weight_decay=0.5 * min(1, 1000 / decoys),
        averaging=0.02,
        keeps_best=True,
        patience=None if settings.epochs else max(_FEWEST_EPOCHS, epochs // 3),
    )
