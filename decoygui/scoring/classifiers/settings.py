"""The settings of DL-Pro, its two siblings, and energy-based classification."""

from dataclasses import dataclass

from decoygui.settings import BadSetting, Settings, setting


@dataclass
class ClassSettings(Settings):
    """Models between the two classes are left out of training."""

    good: float = setting(0.7, "A good model has this GDT_TS or more.", minimum=0, maximum=1)
    bad: float = setting(0.4, "A bad model has less than this GDT_TS.", minimum=0, maximum=1)

    def check(self) -> None:
        super().check()
        if self.bad > self.good:
            raise BadSetting(f"bad is {self.bad}; it cannot be above good, which is {self.good}.")


@dataclass
class WindowSettings(ClassSettings):
    """What the classifiers of distance matrices share."""

    mode: str = setting(
        "chain",
        "Short windows over the whole chain, or the paper's one window in its middle.",
        choices=("chain", "middle"),
    )
    window: int | None = setting(
        None,
        "Residues in a window: 8 over the chain and 93 in the middle, unless given.",
        kind=int,
        minimum=4,
        maximum=128,
        advanced=True,
    )
    variance: float = setting(
        0.99, "The share of the variance that PCA keeps.", minimum=0.1, maximum=1, advanced=True
    )
    balanced: bool = setting(
        True,
        "Weigh the two classes alike, and keep large pools from outweighing small ones.",
        advanced=True,
    )
    seed: int = setting(0, "Seeds the first weights and the sampling.", minimum=0, advanced=True)

    @property
    def width(self) -> int:
        return self.window or (93 if self.mode == "middle" else 8)


@dataclass
class NetworkSettings(WindowSettings):
    layers: tuple[int, ...] = setting(
        (100,), "Units in each of one or two hidden layers.", minimum=1, maximum=2000
    )
    classifier_decay: float = setting(
        1e-3,
        "The penalty on squared weights in the stages that use labels.",
        minimum=0,
        maximum=1,
        advanced=True,
    )
    iterations: int = setting(
        500, "The most iterations of L-BFGS in each stage.", minimum=1, maximum=100_000
    )

    def check(self) -> None:
        super().check()
        if len(self.layers) not in (1, 2):
            raise BadSetting(f"layers has {len(self.layers)} widths; give one or two.")


@dataclass
class DLProSettings(NetworkSettings):
    """The defaults are those of the paper's Table 2."""

    sparsity: float = setting(
        0.1,
        "The mean activation that an autoencoder's units aim at.",
        minimum=0.001,
        maximum=0.999,
        advanced=True,
    )
    weight_decay: float = setting(
        3e-3,
        "The penalty on an autoencoder's squared weights.",
        minimum=0,
        maximum=1,
        advanced=True,
    )
    sparsity_weight: float = setting(
        3.0, "The weight of the sparsity penalty.", minimum=0, maximum=1000, advanced=True
    )


@dataclass
class SvmSettings(WindowSettings):
    penalty: float | None = setting(
        None,
        "The SVM's C. Unless given, it is tuned on held-out training targets.",
        kind=float,
        minimum=1e-6,
        maximum=1e6,
    )
    gamma: float | None = setting(
        None,
        "The sharpness of the SVM's kernel, for features of total variance 1. Tuned likewise.",
        kind=float,
        minimum=1e-6,
        maximum=1e6,
    )
