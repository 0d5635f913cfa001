"""The jobs that the model form starts."""

from dataclasses import replace
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING

from decoygui.arrays import Floats
from decoygui.embedding.map_settings import TSNE_INPUTS, MapSettings
from decoygui.gui.analysis import place_native
from decoygui.gui.command_lines import options_for
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.workflows.maps import Map
    from decoygui.workflows.train import Training

MODEL_FILES = "Autoencoders (*.model);;All files (*)"
TOPICS = ("open model", "map", "place models")

Places = dict[str, Floats]  # where the native lies in each map


def open_model(bench: Workbench, entry: OpenPool, path: Path) -> None:
    def work(job: Job) -> "tuple[Training, Places]":
        from decoygui.embedding import saving
        from decoygui.workflows.train import Training, apply_embedding

        model = saving.open_model(path)
        # Nothing tells which of these decoys it learned from, so it has no split or test error.
        columns = {name: each for name, each in entry.pool.columns.items() if name != "split"}
        pool = apply_embedding(replace(entry.pool, columns=columns), model, job)
        native = place_native({"autoencoder": model, "pca": model.pca_}, pool, job)
        return Training(pool, model, nan, nan), native

    def done(answer: "tuple[Training, Places]") -> None:
        _keep_training(bench, entry)
        bench.state.set_training(entry, *answer)
        _show(bench, entry, "autoencoder")

    title, command = f"Opening {path.name}", ["embed", *entry.arguments(), "--embedding", path]
    bench.jobs.submit(title, work, done, entry=entry, topic="open model", command=command)


def make_map(bench: Workbench, entry: OpenPool, settings: MapSettings) -> None:
    def work(job: Job) -> "tuple[Map, Places]":
        from decoygui.workflows import maps

        trained = entry.training.model if entry.training else None
        wanted = settings.map == "tsne-autoencoder" and trained and trained.latent == TSNE_INPUTS
        made = maps.make_map(entry.pool, settings, trained if wanted else None, job)
        return made, place_native({made.name: made.model}, made.pool, job)

    def done(answer: "tuple[Map, Places]") -> None:
        made, native = answer
        entry.embedders[made.name] = made.model
        entry.native_codes.update(native)
        bench.state.replace_pool(entry, made.pool)
        _show(bench, entry, made.name)

    command = ["embed", *entry.arguments(), *options_for(settings)]
    title = f"Making the {settings.map} map of {entry.pool.name}"
    bench.jobs.submit(title, work, done, entry=entry, topic="map", command=command)


def unplaced(entry: OpenPool) -> list[str]:
    """The maps that were made before the pool's models or residues changed."""
    return [name for name in entry.embedders if name not in entry.pool.embeddings]


def place_models(bench: Workbench, entry: OpenPool) -> None:
    """Put the pool as it is now in each earlier map, without training again."""

    def work(job: Job) -> tuple[Pool, Places]:
        from decoygui.workflows.train import apply_embedding

        pool, models = entry.pool, {name: entry.embedders[name] for name in unplaced(entry)}
        if entry.training is not None and "autoencoder" in models:
            pool = apply_embedding(pool, entry.training.model, job)
            models["pca"] = entry.training.pca
        for name, model in models.items():
            if name not in pool.embeddings:
                pool = pool.with_embedding(name, model.transform(pool, job))
        return pool, place_native(models, pool, job)

    def done(answer: tuple[Pool, Places]) -> None:
        pool, native = answer
        if entry.training is not None and "autoencoder" in unplaced(entry):
            _keep_training(bench, entry)
            bench.state.set_training(entry, replace(entry.training, pool=pool), native)
        else:
            entry.native_codes.update(native)
            bench.state.replace_pool(entry, pool)

    bench.jobs.submit("Placing the models", work, done, entry=entry, topic="place models")


def _keep_training(bench: Workbench, entry: OpenPool) -> None:
    """A training that starts by itself must not replace the model that the user chose."""
    entry.training_begun = True
    if (request := bench.jobs.find("train", entry)) and request.automatic:
        bench.jobs.cancel(request)


def _show(bench: Workbench, entry: OpenPool, name: str) -> None:
    if entry is bench.state.current:
        bench.panel_wanted.emit("Landscape")
        bench.state.embedding_wanted.emit(name)
