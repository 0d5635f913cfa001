"""Ranking a pool by one method."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from decoygui.columns import Better, Column, Role
from decoygui.jobs.job import Job, Notice
from decoygui.jobs.meanwhile import meanwhile
from decoygui.jobs.quiet import Relay
from decoygui.jobs.worker import WorkerDied
from decoygui.pool import Pool
from decoygui.scoring.methods import METHODS, scorer_for
from decoygui.scoring.scorer import Scorer, Scores

if TYPE_CHECKING:
    from decoygui.embedding.autoencoder import Autoencoder

FEWEST_TO_TRAIN = 20  # distinct models


class TrainingLost(Notice):
    pass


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


def analyse(
    pool: Pool,
    method: str | Chosen = "auto",
    model: "Autoencoder | None" = None,
    job: Job | None = None,
) -> Pool:
    """Rank, and add reconstruction errors from `model`.

    With no model, the default method trains one if the pool is large enough to learn from.
    A pool from a project keeps the model that it has.
    """
    method = chosen(method)
    if model is None and (own := pool.makers.get("autoencoder")) is not None:
        if "reconstruction_error" in pool.columns and method.name != "reconstruction":
            return rank(pool, method, job)
        model = own
    if model is None:
        return (_rank_and_train if trains_too(pool, method) else rank)(pool, method, job or Job())
    from decoygui.scoring.reconstruction import Reconstruction
    from decoygui.workflows.train import apply_embedding

    scorer = Reconstruction(model=model) if method.name == "reconstruction" else method
    return rank(apply_embedding(pool, model, job), scorer, job)


def trains_too(pool: Pool, method: str | Chosen) -> bool:
    """Whether `analyse` trains an autoencoder beside the ranking, if it is given none."""
    is_auto = (method if isinstance(method, str) else method.name).partition(":")[0] == "auto"
    return is_auto and "autoencoder" not in pool.makers and len(pool.distinct) >= FEWEST_TO_TRAIN


def _rank_and_train(pool: Pool, method: Chosen, job: Job) -> Pool:
    from decoygui.workflows.train import train

    bare = replace(pool, residue_columns={}, makers={})
    with meanwhile(lambda aside: train(bare, job=aside).pool, job) as result:
        ranked = rank(pool, method, job)
        try:
            trained = result()
        except (WorkerDied, MemoryError):  # it changes no score, so the ranking must not go with it
            text = (
                f"{pool.name} is ranked, but has no reconstruction errors: the training was "
                "killed or ran out of memory. Close other programs or use fewer models for those."
            )
            job.publish(TrainingLost(text))
            return ranked
    added = [each for name, each in trained.columns.items() if each is not pool.columns.get(name)]
    ranked = ranked.with_columns(*added, *trained.residue_columns.values())
    return replace(ranked, embeddings=trained.embeddings).with_makers(trained.makers)
