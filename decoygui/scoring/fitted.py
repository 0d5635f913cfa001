"""Saving and opening trained scorers."""

import os

import numpy as np

from decoygui.io.saved import BadSavedFile, Saved, read_saved, write_saved
from decoygui.problems import Problem
from decoygui.scoring.learner import Learner
from decoygui.scoring.trainable import learner_for, method_of


def save_scorer(scorer: Learner, path: str | os.PathLike[str]) -> None:
    """Keep its settings and what it has learned, which includes the sequences it was trained on."""
    write_saved(saved_of(scorer), path)


def saved_of(scorer: Learner) -> Saved:
    scorer.check_fitted()
    learned = {name: value for name, value in vars(scorer).items() if name.endswith("_")}
    arrays = {name: value for name, value in learned.items() if isinstance(value, np.ndarray)}
    facts = {
        "method": method_of(scorer),
        "settings": scorer.get_params(),
        "learned": {name: value for name, value in learned.items() if name not in arrays},
        "arrays": sorted(arrays),
    }
    return Saved("scorer", facts, arrays)


def scorer_of(saved: Saved) -> Learner:
    scorer = learner_for(saved.facts["method"], **saved.facts["settings"])
    learned = saved.facts["learned"] | {n: saved.arrays[n] for n in saved.facts["arrays"]}
    vars(scorer).update({n: value for n, value in learned.items() if n.endswith("_")})
    scorer.check_fitted()
    return scorer


def open_scorer(path: str | os.PathLike[str]) -> Learner:
    saved = read_saved(path, "scorer")
    try:
        return scorer_of(saved)
    except (Problem, KeyError, TypeError, AttributeError) as error:
        raise BadSavedFile(
            f"{path} is damaged, or holds a scorer that this version does not know. Fit it again."
        ) from error
