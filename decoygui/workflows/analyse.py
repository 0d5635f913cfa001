"""The whole analysis of a pool: its ranking, with an autoencoder trained beside it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from decoygui.jobs.job import Job, Notice
from decoygui.jobs.meanwhile import meanwhile
from decoygui.jobs.worker import WorkerDied
from decoygui.pool import Pool
from decoygui.workflows.rank import Chosen, chosen, rank

if TYPE_CHECKING:
    from decoygui.embedding.autoencoder import Autoencoder

FEWEST_TO_TRAIN = 20  # distinct models


class TrainingLost(Notice):
    pass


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
