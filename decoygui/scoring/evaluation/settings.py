"""How methods are judged."""

from dataclasses import dataclass

from decoygui.scoring.classifiers.settings import ClassSettings
from decoygui.settings import setting


@dataclass
class EvaluationSettings(ClassSettings):
    folds: int = setting(4, "Folds of the cross-validation, by target.", minimum=2, maximum=100)
    refit: bool = setting(
        False, "Train shipped and saved scorers afresh in each fold, with their own settings."
    )
    common: bool = setting(
        True, "Judge only the models that every method can score.", advanced=True
    )
    resamples: int = setting(
        2000, "Bootstrap resamples of the targets.", minimum=100, maximum=20_000, advanced=True
    )
    seed: int = setting(0, "Seeds the folds and the bootstrap.", minimum=0, advanced=True)
