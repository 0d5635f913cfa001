"""What can be chosen about an autoencoder and its training."""

from dataclasses import dataclass

from decoygui.settings import BadSetting, Settings, setting

ARCHITECTURES = ("deep", "vanilla", "orthogonal", "variational")
ACTIVATIONS = ("identity", "sigmoid", "leaky-relu", "prelu")
RECIPES = ("tuned", "paper")


@dataclass
class SpaceSettings(Settings):
    """What every embedder has."""

    latent: int = setting(2, "How many axes the space has.", minimum=1, maximum=256)
    seed: int = setting(0, "One seed gives one split and one result.", minimum=0)


@dataclass
class TrainSettings(SpaceSettings):
    """Where a setting is None, the recipe chooses."""

    architecture: str = setting("deep", "The kind of network.", choices=ARCHITECTURES)
    recipe: str = setting(
        "tuned", "tuned suits any pool and stops by itself; paper is as published.", choices=RECIPES
    )
    encoder: str = setting("prelu", "The encoder's activation.", choices=ACTIVATIONS, advanced=True)
    decoder: str = setting("prelu", "The decoder's activation.", choices=ACTIVATIONS, advanced=True)
    widths: tuple[int, ...] | None = setting(
        None,
        "The encoder's hidden layers, which the decoder mirrors.",
        kind=tuple,
        minimum=1,
        maximum=4096,
        advanced=True,
    )
    tying: str = setting(
        "auto",
        "Whether the decoder uses the encoder's weights, transposed.",
        choices=("auto", "tied", "untied"),
        advanced=True,
    )
    dropout: float = setting(
        0.0, "The share of units dropped in training.", minimum=0, maximum=0.9, advanced=True
    )
    refine: bool = setting(
        True, "With tuned, move each code to where the decoder fits its decoy best.", advanced=True
    )
    epochs: int | None = setting(
        None, "How many epochs to train for.", kind=int, minimum=1, maximum=100_000, advanced=True
    )
    batch_size: int | None = setting(
        None, "Decoys in each step.", kind=int, minimum=1, maximum=8192, advanced=True
    )
    learning_rate: float | None = setting(
        None, "Adam's step size.", kind=float, minimum=1e-6, maximum=10, advanced=True
    )

    def check(self) -> None:
        super().check()
        if self.architecture == "vanilla" and self.widths:
            raise BadSetting("A vanilla network has no hidden layers. Drop widths, or choose deep.")
        if self.architecture == "orthogonal" and self.tying == "tied":
            raise BadSetting(
                "An orthogonal network has its constraint in place of tied weights. "
                "Leave tying at auto, or choose deep."
            )
