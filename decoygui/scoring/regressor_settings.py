"""What can be chosen about a regressor."""

from dataclasses import dataclass

from decoygui.embedding.settings import RECIPES
from decoygui.settings import Settings, setting

REGRESSIONS = ("perceptron", "linear")
SPACES = ("pca", "autoencoder", "isomap")
FEATURES = ("shared", "codes")
DIFFICULTIES = ("combined", "easy", "medium", "hard")


@dataclass
class RegressorSettings(Settings):
    regression: str = setting(
        "perceptron", "perceptron is linear with a sigmoid after it.", choices=REGRESSIONS
    )
    space: str = setting("pca", "The map that each pool's features come from.", choices=SPACES)
    latent: int = setting(10, "How many axes that map has.", minimum=1, maximum=256)
    features: str = setting(
        "shared",
        "shared are densities and distances, which mean the same in every pool; codes are the "
        "axes themselves, as published.",
        choices=FEATURES,
    )
    difficulty: str = setting(
        "combined",
        "Learn only from pools whose best model is under 0.7 Å (easy), under 2 Å (medium), or "
        "worse (hard).",
        choices=DIFFICULTIES,
        advanced=True,
    )
    cap: float | None = setting(
        None,
        "RMSDs from here up count alike. By default, the 95th percentile of the training RMSDs.",
        kind=float,
        unit="angstroms",
        minimum=0.1,
        maximum=1000,
        advanced=True,
    )
    sample: int = setting(
        2000,
        "Each pool's map is learned from at most this many of its decoys.",
        minimum=10,
        maximum=100_000,
        advanced=True,
    )
    recipe: str = setting(
        "tuned", "How an autoencoder map is trained.", choices=RECIPES, advanced=True
    )
    seed: int = setting(0, "One seed gives one result.", minimum=0, advanced=True)
