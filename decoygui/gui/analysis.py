"""The jobs that compute a pool's results. Workflows are imported on the jobs' thread."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.geometry.cluster_settings import RMSD, ClusterSettings
from decoygui.gui.command_lines import SAVED_MODEL, options_for
from decoygui.gui.exporting import marked
from decoygui.gui.many_pools import submit_for_each
from decoygui.gui.open_pool import OpenPool, Result
from decoygui.gui.request import Request, Status
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.problems import Problem

if TYPE_CHECKING:
    from decoygui.embedding.embedder import Embedder
    from decoygui.workflows.train import Training

_FEWEST_TO_MAP = 4
_FEWEST_TO_TRAIN = 10


def follow_up(bench: Workbench, entries: Sequence[OpenPool]) -> None:
    """All that needs no click, the quickest first, and the current pool ahead of the others."""

    def lacking(group: Sequence[OpenPool], result: Result) -> list[OpenPool]:
        return [each for each in group if result not in each.finished or result in each.outdated]

    others = [each for each in entries if each is not bench.state.current]
    for group in ([each for each in entries if each is bench.state.current], others):
        large = [each for each in group if not why_not_map(each)]
        if unmapped := lacking(large, Result.LANDSCAPE):
            _map(bench, unmapped)
        unranked = lacking(group, Result.RANKING)
        for method in dict.fromkeys(each.method for each in unranked):
            _rank(bench, [each for each in unranked if each.method == method], method)
        if unclustered := lacking(large, Result.CLUSTERS):
            _cluster(bench, unclustered, None)
    train_by_itself(bench)


def train_by_itself(bench: Workbench) -> None:
    """Train on the current pool, if that has never been tried."""
    entry = bench.state.current
    for request in list(bench.jobs.requests):
        if request.automatic and request.status is Status.WAITING and request.entry is not entry:
            bench.jobs.cancel(request)
            if request.entry is not None:
                request.entry.training_begun = False
    if entry is None or entry.training_begun or bench.jobs.find("train", entry):
        return
    if bench.trains_by_itself and not why_not_train(entry):
        train(bench, entry, automatic=True)


def why_not_map(entry: OpenPool) -> str:
    enough = entry.distinct_count >= _FEWEST_TO_MAP
    return "" if enough else f"A map needs {_FEWEST_TO_MAP} different models."


def why_not_train(entry: OpenPool) -> str:
    enough = entry.distinct_count >= _FEWEST_TO_TRAIN
    return "" if enough else f"An autoencoder needs {_FEWEST_TO_TRAIN} different models."


def rank(bench: Workbench, entry: OpenPool, method: str) -> None:
    """Rank this pool, and with it any others that share the table."""
    _rank(bench, bench.state.listed if entry in bench.state.listed else [entry], method)


def show_first_order(bench: Workbench, request: Request, event: object) -> None:
    """A large pool is put in order by consensus while its costlier scores are computed."""
    if request.topic != "rank" or request.entry is None:
        return
    from decoygui.workflows.rank import FirstOrder

    if isinstance(event, FirstOrder):
        request.entry.method, request.entry.verdicts = "consensus", []
        bench.state.replace_pool(request.entry, event.pool, Result.RANKING)
        bench.state.set_outdated(request.entry, Result.RANKING, "this is only a first, rough order")


def cluster(bench: Workbench, entry: OpenPool, settings: ClusterSettings) -> None:
    _cluster(bench, [entry], settings)


def train(bench: Workbench, entry: OpenPool, automatic: bool = False) -> None:
    settings = bench.model_settings

    def work(job: Job) -> "tuple[Training, dict[str, Floats]]":
        from decoygui.workflows import train

        entry.training_begun = True
        training = train.train(entry.pool, settings, job)
        models = {"autoencoder": training.model, "pca": training.pca}
        return training, place_native(models, training.pool, job)

    def done(answer: "tuple[Training, dict[str, Floats]]") -> None:
        if entry.cluster_settings.space in ("autoencoder", "pca"):
            bench.state.set_outdated(entry, Result.CLUSTERS, "their space has been trained again")
        bench.state.set_training(entry, *answer)

    bench.jobs.submit(
        f"Training on {entry.pool.name}",
        work,
        done,
        entry=entry,
        topic="train",
        command=["train", *entry.arguments(columns=False), *options_for(settings)],
        stoppable=True,
        automatic=automatic,
    )


def select_best_five(bench: Workbench, entry: OpenPool) -> None:
    pool = marked(entry.pool, entry.flags, entry.notes, np.arange(len(entry.pool)))

    def work(job: Job) -> Ints:
        from decoygui.workflows.cluster import best_distinct

        return best_distinct(pool, 5, job=job)

    def done(rows: Ints) -> None:
        if entry is bench.state.current and entry.pool.models is pool.models:
            bench.state.show_all()
            bench.state.select(rows)
            bench.state.isolate()
            bench.panel_wanted.emit("Ranking")

    command = [*entry.command("cluster"), "--best", 5]
    title = f"Finding five different models of {pool.name}"
    bench.lookups.submit(title, work, done, entry=entry, topic="best five", command=command)


def place_native(models: "Mapping[str, Embedder]", pool: Pool, job: Job) -> dict[str, Floats]:
    """Where the native lies in each of these maps that the pool is in."""
    if pool.native is None or not pool.native.mask.any():
        return {}
    return {name: models[name].place_native(pool, job) for name in models.keys() & pool.embeddings}


def _rank(bench: Workbench, entries: Sequence[OpenPool], method: str) -> None:
    ranked: dict[OpenPool, Pool | Problem] = {}

    def together(job: Job) -> None:
        from decoygui.workflows.rank_many import rank_all

        pools = rank_all([entry.pool for entry in entries], method, job)
        ranked.update(zip(entries, pools, strict=True))

    def work(entry: OpenPool, job: Job) -> tuple[Pool, list[str]]:
        from decoygui.scoring.verdicts import verdicts
        from decoygui.workflows import rank

        pool = ranked.pop(entry) if ranked else rank.rank(entry.pool, method, job)
        if isinstance(pool, Problem):
            raise pool
        return pool, [each.text for each in verdicts(pool)]

    def done(entry: OpenPool, answer: tuple[Pool, list[str]]) -> None:
        (pool, entry.verdicts), entry.method = answer, method
        bench.state.replace_pool(entry, pool, Result.RANKING)

    command = ["rank", *entries[0].arguments(), "--method", method]
    submit_for_each(bench, entries, "Ranking", "rank", work, done, command, together)


def _cluster(
    bench: Workbench, entries: Sequence[OpenPool], settings: ClusterSettings | None
) -> None:
    """With no settings, each pool's own last ones."""

    def work(entry: OpenPool, job: Job) -> tuple[Pool, ClusterSettings]:
        from decoygui.workflows import cluster

        chosen = settings or entry.cluster_settings
        if settings is None and chosen.space not in (RMSD, *entry.pool.embeddings):
            chosen = ClusterSettings()
        return cluster.cluster(entry.pool, chosen, job), chosen

    def done(entry: OpenPool, answer: tuple[Pool, ClusterSettings]) -> None:
        pool, entry.cluster_settings = answer
        bench.state.replace_pool(entry, pool, Result.CLUSTERS)

    shown = settings or entries[0].cluster_settings
    if shown.space in (RMSD, "pca"):
        options = options_for(shown)
    else:
        options = [*SAVED_MODEL, *options_for(replace(shown, space=RMSD))]
    command = ["cluster", *entries[0].arguments(), *options]
    submit_for_each(bench, entries, "Clustering", "cluster", work, done, command)


def _map(bench: Workbench, entries: Sequence[OpenPool]) -> None:
    def work(entry: OpenPool, job: Job) -> "tuple[Pool, Embedder, dict[str, Floats]]":
        from decoygui.embedding.pca import PCA

        model = PCA()
        pool = entry.pool.with_embedding("pca", model.fit_transform(entry.pool, job))
        return pool, model, place_native({"pca": model}, pool, job)

    def done(entry: OpenPool, answer: "tuple[Pool, Embedder, dict[str, Floats]]") -> None:
        pool, entry.embedders["pca"], native = answer
        entry.native_codes.update(native)
        bench.state.replace_pool(entry, pool, Result.LANDSCAPE)

    command = ["embed", *entries[0].arguments(), "--map", "pca"]
    submit_for_each(bench, entries, "Mapping", "landscape", work, done, command)
