"""Ranking a pool by one method."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from decoygui.columns import Better, Column, Role
from decoygui.jobs.job import Job
from decoygui.jobs.quiet import Relay
from decoygui.pool import Pool
from decoygui.scoring.methods import METHODS, scorer_for
from decoygui.scoring.scorer import Scorer, Scores


class FirstOrder(NamedTuple):
    """Published while the costly scores of a large pool are still to come."""

    pool: Pool


class Chosen(NamedTuple):
    """A method that is already open, so that another machine needs no file of it."""

    name: str
    scorer: Scorer


Method = str | Path | Scorer | Chosen


def chosen(method: Method) -> Chosen:
    if isinstance(method, str | Path):
        return Chosen(str(method), scorer_for(str(method)))
    return method if isinstance(method, Chosen) else Chosen(type(method).__name__, method)


def rank(pool: Pool, method: Method = "auto", job: Job | None = None) -> Pool:
    """Add `rank`, `score`, `near_native` and the method's own columns. Rows keep their order.

    A model that the method cannot score comes last, with an empty score.
    """
    (name, scorer), job = chosen(method), job or Job()

    def pass_on(event: object) -> None:
        if isinstance(event, Scores):
            event = FirstOrder(_with_scores(pool, event, "consensus"))
        job.publish(event)

    makers = {"ranking": name} if name in METHODS else {"ranking": name, name: scorer}
    return _with_scores(pool, scorer.predict(pool, Relay(job, pass_on)), name).with_makers(makers)


def unscored(pool: Pool, name: str) -> Pool:
    """As `rank` leaves a pool of which the method can score no model."""
    empty = Scores(np.full(len(pool), np.nan))
    return _with_scores(pool, empty, name).with_makers({"ranking": name})


def _with_scores(pool: Pool, scores: Scores, name: str) -> Pool:
    ranks = np.empty(len(pool), int)
    ranks[np.argsort(-scores.score, kind="stable")] = np.arange(1, len(pool) + 1)
    flags = np.full(len(pool), np.nan) if scores.near_native is None else scores.near_native
    return pool.with_columns(
        Column("rank", ranks, Role.DETAIL, Better.LOWER, origin=f"The place by {name}."),
        Column("score", scores.score, Role.SCORE, Better.HIGHER, origin=f"The score by {name}."),
        Column(
            "near_native",
            flags,
            Role.SCORE,
            Better.HIGHER,
            origin=f"Whether {name} takes the model for near-native; empty if it cannot say.",
        ),
        *scores.columns,
    )
