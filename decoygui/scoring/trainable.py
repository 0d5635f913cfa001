"""The methods that can be trained, by name. A method's module is imported only when it is used."""

import pkgutil
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from decoygui.scoring.classifiers.settings import (
    ClassSettings,
    DLProSettings,
    NetworkSettings,
    SvmSettings,
)
from decoygui.scoring.methods import UnknownMethod
from decoygui.scoring.regressor_settings import RegressorSettings
from decoygui.settings import Settings

if TYPE_CHECKING:
    from decoygui.scoring.learner import Learner


@dataclass(frozen=True)
class Trainable:
    title: str
    settings: type[Settings]
    maker: str  # module:class inside this package


TRAINABLE = {
    "dl-pro": Trainable("DL-Pro", DLProSettings, "classifiers.dl_pro:DLPro"),
    "svm": Trainable("Support vector machine", SvmSettings, "classifiers.svm:Svm"),
    "ffnn": Trainable("Feed-forward network", NetworkSettings, "classifiers.ffnn:FeedForward"),
    "ec": Trainable(
        "Energy-based classifier", ClassSettings, "classifiers.energy:EnergyClassifier"
    ),
    "regressor": Trainable("RMSD regressor", RegressorSettings, "regressor:Regressor"),
}
NAMES = ", ".join("ec:COLUMN" if name == "ec" else name for name in TRAINABLE)


def is_trainable(method: str) -> bool:
    name, _, column = method.partition(":")
    return bool(column) if name == "ec" else method in TRAINABLE


def learner_for(method: str, **settings: Any) -> "Learner":
    """An untrained scorer for a name in `TRAINABLE`, where ``ec`` is given as ``ec:COLUMN``."""
    if not is_trainable(method):
        raise UnknownMethod(f"{method!r} cannot be trained. Choose from {NAMES}.")
    name, _, column = method.partition(":")
    learner: Learner = pkgutil.resolve_name(f"decoygui.scoring.{TRAINABLE[name].maker}")()
    learner.set_params(**settings | ({"column": column} if column else {})).check()
    return learner


def method_of(learner: "Learner") -> str:
    """The name that `learner_for` makes this kind of scorer from."""
    maker = f"{type(learner).__module__}:{type(learner).__name__}"
    for name, each in TRAINABLE.items():
        if maker == f"decoygui.scoring.{each.maker}":
            return f"ec:{learner.get_params()['column']}" if name == "ec" else name
    raise UnknownMethod(f"A {type(learner).__name__} cannot be saved. Only {NAMES} can.")
