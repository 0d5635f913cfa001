"""The ranking methods by name. A method's module is imported only when it is used."""

import pkgutil
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from decoygui.problems import Problem

if TYPE_CHECKING:
    from decoygui.scoring.scorer import Scorer


class UnknownMethod(Problem):
    pass


@dataclass(frozen=True)
class Method:
    title: str
    help: str
    maker: str  # module:name inside this package, called with no arguments


_ALL_ATOM = "Our own all-atom potential, with the reference state of"

METHODS = {
    "auto": Method(
        "Auto", "Predicted GDT_TS, from a model's own structure and from its pool.", "auto:Auto"
    ),
    "local": Method(
        "Local",
        "Predicted GDT_TS, from each residue's surroundings in this model alone.",
        "local.scorer:Local",
    ),
    "consensus": Method(
        "Consensus", "Mean GDT_TS to the other models of the pool.", "consensus:Consensus"
    ),
    "dl-pro": Method(
        "DL-Pro",
        "The probability that a model is near-native, from its own distance matrix.",
        "classifiers.dl_pro:shipped_dl_pro",
    ),
    "regressor": Method(
        "Regressor",
        "RMSD predicted from a model's place among the others.",
        "regressor:shipped_regressor",
    ),
    "reconstruction": Method(
        "Reconstruction error",
        "How usual a model is in its pool, which is not how right it is.",
        "reconstruction:Reconstruction",
    ),
    "dfire": Method("DFIRE-style", f"{_ALL_ATOM} DFIRE.", "potentials.scorers:Dfire"),
    "dope": Method("DOPE-style", f"{_ALL_ATOM} DOPE.", "potentials.scorers:Dope"),
    "rw": Method("RW-style", f"{_ALL_ATOM} RW.", "potentials.scorers:Rw"),
    "opus-ca": Method(
        "OPUS-CA-style",
        "Our own C-alpha potential, after OPUS-CA.",
        "potentials.scorers:OpusCa",
    ),
}
CHOICES = f"{', '.join(METHODS)}, auto:0.N, column:NAME, or the path of a scorer that fit saved"


def scorer_for(method: str) -> "Scorer":
    """The scorer for a name in `METHODS`, ``auto:THRESHOLD``, ``column:NAME``, or a saved file."""
    if method in METHODS:
        scorer: Scorer = pkgutil.resolve_name(f"decoygui.scoring.{METHODS[method].maker}")()
        return scorer
    if threshold := re.fullmatch(r"auto:(0?\.\d+)", method):
        return scorer_for("auto").set_params(near_native=float(threshold[1]))
    if method.startswith("column:"):
        from decoygui.scoring.imported import ByColumn

        name = method.removeprefix("column:")
        column, _, better = name.rpartition(":")
        return ByColumn(column, better) if better in ("higher", "lower") else ByColumn(name)
    if Path(method).is_file():
        from decoygui.scoring.fitted import open_scorer

        return open_scorer(method)
    raise UnknownMethod(f"There is no method or file {method!r}. Choose from {CHOICES}.")
