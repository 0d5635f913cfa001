"""Each method's scores and flags for every pool, fitting on other targets whatever it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.columns import Better
from decoygui.jobs.job import Job
from decoygui.jobs.quiet import Quiet
from decoygui.jobs.tasks import map_tasks
from decoygui.pool import NoSuchColumn, Pool
from decoygui.scoring.classifiers.energy import EnergyClassifier, with_column
from decoygui.scoring.classifiers.settings import ClassSettings
from decoygui.scoring.evaluation.folds import Folds, flagged, oriented
from decoygui.scoring.evaluation.measures import Answers
from decoygui.scoring.imported import ByColumn
from decoygui.scoring.learner import CannotLearn, Learner, TooFewTargets
from decoygui.scoring.proteins import is_among
from decoygui.scoring.scorer import Scorer, Scores
from decoygui.scoring.workload import fitting_seconds, scoring_seconds


@dataclass(frozen=True)
class Row:
    method: str
    fitted: str  # what the evaluation fitted
    scores: Sequence[Floats]  # for each pool
    flags: Sequence[Floats]

    def answers(self, folds: Folds, judged: Sequence[Bools]) -> list[Answers]:
        """For the judged models that this method could score."""
        answers = []
        for number, pool in enumerate(folds.pools):
            score, flag = self.scores[number], self.flags[number]
            if (used := judged[number] & np.isfinite(score)).any():
                target, fold = int(folds.targets[number]), int(folds.folds[number]) + 1
                values = pool["gdt_ts"][used], score[used].astype(float), flag[used]
                answers.append(Answers(pool.name, target, fold, *values))
        return answers


def method_row(
    name: str,
    scorer: Scorer,
    folds: Folds,
    library: Sequence[Pool],
    classes: ClassSettings,
    job: Job,
) -> Row:
    """An untrained learner is cross-validated, and may pretrain on the unlabelled `library`."""
    if isinstance(scorer, Learner) and not scorer.is_fitted:
        fitted, found = ["weights"], _cross_validated(name, scorer, folds, library, job)
    elif isinstance(scorer, ByColumn) and _lacks_direction(scorer, folds.pools) and len(folds) > 1:
        raw = _predictions(name, replace(scorer, better="higher"), folds.pools, job)
        fitted, found = ["direction"], list(map(Scores, oriented([r.score for r in raw], folds)))
    else:
        fitted, found = [], _predictions(name, scorer, folds.pools, job)
    scores = [each.score for each in found]
    if name == "consensus":  # it is always there, so lone models would be lost to every row
        scores = [np.nan_to_num(score) for score in scores]
    flags = [each.near_native for each in found if each.near_native is not None]
    if len(flags) < len(found):
        fitted, flags = [*fitted, "threshold"], flagged(scores, folds, classes)
    return Row(name, ", ".join(fitted) or "nothing", scores, flags)


def random_row(pools: Sequence[Pool], seed: int) -> Row:
    random = np.random.default_rng(seed)
    scores = [random.random(len(pool)) for pool in pools]
    return Row("random", "nothing", scores, [score.round() for score in scores])


def one_answer_row(pools: Sequence[Pool], judged: Sequence[Bools], classes: ClassSettings) -> Row:
    """Call every model what most of its pool is.

    It reads the labels, so it is no method. It shows the pooled figures that can be had by telling
    easy targets from hard ones, and no model from another.
    """
    shares = []
    for pool, used in zip(pools, judged, strict=True):
        gdt_ts = pool["gdt_ts"][used]
        good, bad = int(np.sum(gdt_ts >= classes.good)), int(np.sum(gdt_ts < classes.bad))
        shares.append(np.full(len(pool), good / max(good + bad, 1)))
    return Row("one answer per pool", "the answers", shares, [share.round() for share in shares])


def _cross_validated(
    name: str, learner: Learner, folds: Folds, library: Sequence[Pool], job: Job
) -> list[Scores]:
    if len(folds) < 2:
        raise TooFewTargets(
            f"{name} has to be trained on some proteins and judged on others, and there is only "
            "one. Add targets, or give a scorer that fit has saved."
        )
    job.stage(f"Cross-validating {name}", len(folds))
    pools = folds.pools
    if isinstance(learner, EnergyClassifier):  # once, and not in every fold
        pools = [with_column(pool, learner.column, Quiet(job)) for pool in pools]
    shared = name, learner, replace(folds, pools=pools), library
    seconds = len(folds) * fitting_seconds(learner, pools)
    parts = map_tasks(_held_out, range(len(folds)), *shared, job=job, seconds=seconds)
    found = {number: scores for part in parts for number, scores in part.items()}
    return [found[number] for number in range(len(pools))]


def _held_out(
    fold: int, name: str, learner: Learner, folds: Folds, library: Sequence[Pool], job: Job
) -> dict[int, Scores]:
    """The scores of one fold's pools, by their numbers."""
    pools, (training, held) = folds.pools, list(folds)[fold]
    unseen = [pools[number].residues.sequence for number in held]
    leaks = is_among([pool.residues.sequence for pool in library], unseen)
    extra = [pool for pool, leak in zip(library, leaks, strict=True) if not leak]
    try:
        copy = learner.untrained().fit([*(pools[n] for n in training), *extra], job)
    except CannotLearn as problem:
        raise type(problem)(f"{name}, fold {fold + 1} of {len(folds)}: {problem}") from problem
    return {number: _predict(pools[number], copy, job) for number in held}


def _lacks_direction(scorer: ByColumn, pools: Sequence[Pool]) -> bool:
    columns = [pool.column(scorer.name_in(pool)) for pool in pools if scorer.is_in(pool)]
    return scorer.better is None and any(each.better == Better.NEITHER for each in columns)


def _predictions(name: str, scorer: Scorer, pools: Sequence[Pool], job: Job) -> list[Scores]:
    if isinstance(scorer, ByColumn) and not any(map(scorer.is_in, pools)):
        pools[0].column(scorer.column)  # raises, naming the columns that there are
    job.stage(f"Scoring by {name}", len(pools))
    return map_tasks(_predict, pools, scorer, job=job, seconds=scoring_seconds(scorer, pools))


def _predict(pool: Pool, scorer: Scorer, job: Job) -> Scores:
    """Imported scores often cover only some of the targets."""
    try:
        return scorer.predict(pool, job)
    except NoSuchColumn:
        blank = np.full(len(pool), np.nan)
        return Scores(blank, near_native=blank)
