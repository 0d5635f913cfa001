"""Judging ranking methods on labelled targets."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from decoygui.io.loading import Loaded
from decoygui.io.names import numbered
from decoygui.io.project.project import as_project
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.scoring.evaluation.doubts import doubts
from decoygui.scoring.evaluation.folds import Folds
from decoygui.scoring.evaluation.measures import measure
from decoygui.scoring.evaluation.results import Evaluation
from decoygui.scoring.evaluation.rows import method_row, one_answer_row, random_row
from decoygui.scoring.evaluation.settings import EvaluationSettings
from decoygui.scoring.learner import Learner
from decoygui.scoring.methods import METHODS, scorer_for
from decoygui.scoring.scorer import Scorer
from decoygui.scoring.trainable import is_trainable, learner_for
from decoygui.workflows.fit import read_library
from decoygui.workflows.load import Paths
from decoygui.workflows.targets import labelled

Method = str | Path | Scorer


class NothingToJudge(Problem):
    pass


def evaluate(
    pools: Pool | Sequence[Pool] | Loaded,
    methods: Method | Sequence[Method],
    settings: EvaluationSettings | None = None,
    natives: Paths = (),
    job: Job | None = None,
) -> Evaluation:
    """Judge methods on pools that have a native or `gdt_ts`, beside the three reference rows.

    A method is anything that `rank` or `fit` takes. Shipped and saved scorers are judged as they
    are, unless `settings.refit` is set; then DL-Pro also pretrains on `natives`.
    """
    job, settings = job or Job(), settings or EvaluationSettings()
    settings.check()
    pools = as_project(pools).pools
    scorers = {name: _prepared(scorer, settings) for name, scorer in _named(methods).items()}
    trained = [s for s in scorers.values() if isinstance(s, Learner) and not s.is_fitted]
    for label in dict.fromkeys(["gdt_ts", *(learner.label for learner in trained)]):
        pools = labelled(pools, label, job)
    library = read_library(natives, job) if any(each.pretrains for each in trained) else []
    folds = Folds.of(pools, settings.folds, settings.seed)
    rows = [method_row(*each, folds, library, settings, job) for each in scorers.items()]

    known = [~np.isnan(pool["gdt_ts"]) for pool in pools]
    judged = known
    if settings.common:
        judged = [
            np.all([each, *(np.isfinite(row.scores[number]) for row in rows)], axis=0)
            for number, each in enumerate(known)
        ]
    rows += [one_answer_row(pools, judged, settings), random_row(pools, settings.seed)]
    for row in rows:
        if not row.answers(folds, known):
            raise NothingToJudge(f"{row.method} can score no labelled model. Leave it out.")
    used = [number for number, each in enumerate(judged) if each.any()]
    if not used:
        raise NothingToJudge(
            "No labelled model has a score from every method. Judge the methods separately, or "
            "turn off the setting called common."
        )

    job.stage("Measuring")
    results = [measure(r.method, r.fitted, r.answers(folds, judged), settings) for r in rows]
    left_out = int(np.concatenate(known).sum() - np.concatenate(judged).sum())
    notices = doubts(scorers, [pools[n] for n in used], len(set(folds.targets[used])), left_out)
    for notice in notices:
        job.publish(notice)
    return Evaluation(results, notices)


def _named(methods: Method | Sequence[Method]) -> dict[str, Scorer]:
    """With consensus, which always stands beside them."""
    scorers: dict[str, Scorer] = {}
    for each in [*([methods] if isinstance(methods, Method) else methods), "consensus"]:
        if isinstance(each, Scorer):
            scorers[numbered([type(each).__name__], scorers)[0]] = each
        elif is_trainable(name := str(each)) and name not in METHODS:
            scorers[name] = learner_for(name)
        else:
            scorers[name] = scorer_for(name)
    return scorers


def _prepared(scorer: Scorer, settings: EvaluationSettings) -> Scorer:
    """A learner that comes back untrained is to be cross-validated."""
    if not isinstance(scorer, Learner) or (scorer.is_fitted and not settings.refit):
        return scorer
    classes = {key: getattr(settings, key) for key in {"good", "bad"} & set(scorer.get_params())}
    return scorer.untrained().set_params(**classes)
