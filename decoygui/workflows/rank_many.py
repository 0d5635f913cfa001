"""Ranking many pools, each as a task of its own."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from decoygui.jobs.job import Job, Notice
from decoygui.jobs.tasks import map_tasks
from decoygui.pool import NoSuchColumn, Pool
from decoygui.problems import Problem
from decoygui.scoring.scorer import Scorer
from decoygui.scoring.workload import scoring_seconds
from decoygui.workflows.analyse import analyse, trains_too
from decoygui.workflows.rank import Chosen, chosen, rank, unscored

if TYPE_CHECKING:
    from decoygui.embedding.autoencoder import Autoencoder

_SECONDS_A_TRAINING = 3  # roughly, with compiling

Changes = dict[str, Any]  # a pool's new fields, so that its coordinates need not travel back


class PoolsWithoutColumn(Notice):
    pass


def rank_all(
    pools: Sequence[Pool], method: str | Scorer = "auto", job: Job | None = None
) -> list[Pool | Problem]:
    """`rank` for each pool. Where one cannot be ranked, its problem stands in its place."""
    job, ready = job or Job(), chosen(method)
    job.stage("Ranking", len(pools))
    found = map_tasks(_ranked, pools, ready, job=job, seconds=scoring_seconds(ready.scorer, pools))
    return [
        each if isinstance(each, Problem) else replace(pool, **each)
        for pool, each in zip(pools, found, strict=True)
    ]


def analyse_all(
    pools: Sequence[Pool],
    method: str = "auto",
    model: "Autoencoder | None" = None,
    job: Job | None = None,
) -> list[Pool]:
    """`analyse` for each pool. The first problem is raised.

    Only a column that some of the pools lack is none: their models get empty scores.
    """
    job, ready = job or Job(), chosen(method)
    if len(pools) == 1 and not job.tasks.scheduler:
        return [analyse(pools[0], ready, model, job)]  # which shows its own stages
    seconds = scoring_seconds(ready.scorer, pools)
    if model is None:
        trainings = sum(method == "reconstruction" or trains_too(pool, ready) for pool in pools)
        seconds += _SECONDS_A_TRAINING * trainings
    job.stage("Ranking", len(pools))
    found = map_tasks(_analysed, pools, ready, model, job=job, seconds=seconds)
    lacking = [each for each in found if isinstance(each, NoSuchColumn)]
    if lacking and len(lacking) == len(pools):
        raise lacking[0]
    if lacking:
        text = f"{len(lacking):,} of the pools get no score. {lacking[0]}"
        job.publish(PoolsWithoutColumn(text))
    return [
        unscored(pool, ready.name) if isinstance(each, NoSuchColumn) else replace(pool, **each)
        for pool, each in zip(pools, found, strict=True)
    ]


def _ranked(pool: Pool, method: Chosen, job: Job) -> Changes | Problem:
    try:
        return _changes(pool, rank(pool, method, job))
    except Problem as problem:
        return problem


def _analysed(
    pool: Pool, method: Chosen, model: "Autoencoder | None", job: Job
) -> Changes | NoSuchColumn:
    try:
        return _changes(pool, analyse(pool, method, model, job))
    except NoSuchColumn as problem:
        return problem


def _changes(before: Pool, after: Pool) -> Changes:
    new = {each.name: getattr(after, each.name) for each in fields(Pool)}
    return {name: value for name, value in new.items() if value is not getattr(before, name)}
