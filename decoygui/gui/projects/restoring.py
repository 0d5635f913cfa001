"""A project as the window's state."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from decoygui.arrays import Floats
from decoygui.caches import cache_folder
from decoygui.embedding.settings import TrainSettings
from decoygui.gui import analysis
from decoygui.gui.filtering import Filter
from decoygui.gui.open_pool import Flag, OpenPool, Result, is_design_run
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.io.project.project import Project


def entries_of(project: "Project", paths: Sequence[Path]) -> list[OpenPool]:
    """For the jobs' thread."""
    from decoygui.scoring.verdicts import verdicts

    entries = []
    for pool in project.pools:
        entry = OpenPool(_unmarked(pool), paths)
        entry.inputs = project.inputs[pool.name]
        entry.offered_native = None if pool.native else project.natives.get(pool.name)
        entry.verdicts = [each.text for each in verdicts(pool)]
        _take_marks(entry, pool)
        _take_results(entry)
        _take_view(entry, project.views.get("pools", {}).get(pool.name, {}))
        entries.append(entry)
    return entries


def show(bench: Workbench, project: "Project", entries: list[OpenPool]) -> None:
    """Only the results that the project lacks are computed."""
    state, views = bench.state, project.views
    bench.model_settings = TrainSettings().set_params(**views.get("model_settings", {}))
    methods = {entry.method for entry in entries if entry.method in entry.pool.makers}
    bench.scorers += sorted(each for each in methods - {*bench.scorers} if Path(each).is_file())
    with state.in_one_step():
        state.skipped = list(project.skipped)
        state.all_pools = views.get("all_pools", is_design_run(entries))
        state.filter = Filter(views.get("search", ""), (), (*map(Flag, views.get("flags", Flag)),))
        state.add(entries)
        state.show(next((e for e in entries if e.pool.name == views.get("current")), entries[0]))
    _place_natives(bench, [entry for entry in entries if entry.pool.native and entry.embedders])
    analysis.follow_up(bench, entries)


def _unmarked(pool: Pool) -> Pool:
    from decoygui.io.project.project import MARKS

    return replace(pool, columns={k: each for k, each in pool.columns.items() if k not in MARKS})


def _take_marks(entry: OpenPool, pool: Pool) -> None:
    for flag in Flag if "flag" in pool.columns else ():
        entry.flags[pool["flag"] == flag.word] = flag
    if "note" in pool.columns and pool["note"].dtype == object:
        entry.notes = pool["note"].copy()


def _take_results(entry: OpenPool) -> None:
    from decoygui.embedding.embedder import Embedder
    from decoygui.workflows.train import Training

    pool, makers = entry.pool, entry.pool.makers
    entry.embedders = {name: each for name, each in makers.items() if isinstance(each, Embedder)}
    entry.cluster_settings = makers.get("clusters", entry.cluster_settings)
    _take_method(entry, makers.get("ranking", entry.method))
    if "autoencoder" in makers:
        errors = makers.get("test errors") or [nan, nan]
        entry.training, entry.training_begun = Training(pool, makers["autoencoder"], *errors), True
    present = {
        Result.RANKING: "rank" in pool.columns,
        Result.CLUSTERS: "cluster" in pool.columns,
        Result.LANDSCAPE: "pca" in pool.embeddings,
        Result.TRAINING: entry.training is not None,
    }
    entry.finished = {result for result, is_there in present.items() if is_there}


def _take_method(entry: OpenPool, method: str) -> None:
    """The window ranks by a fitted scorer's file, so one that this machine lacks is written out."""
    from xxhash import xxh3_64_hexdigest

    from decoygui.scoring.fitted import save_scorer, saved_of
    from decoygui.scoring.learner import Learner

    makers = dict(entry.pool.makers)
    if isinstance(scorer := makers.get(method), Learner) and not Path(method).is_file():
        saved = saved_of(scorer)
        learned = [repr(saved.facts).encode(), *(each.tobytes() for each in saved.arrays.values())]
        folder = cache_folder() / "scorers" / xxh3_64_hexdigest(b"".join(learned))
        path = folder / f"{Path(method).stem}.scorer"
        save_scorer(scorer, path)
        makers[str(path)], method = makers.pop(method), str(path)
        entry.pool = replace(entry.pool, makers=makers)
    entry.method = method


def _take_view(entry: OpenPool, view: Mapping[str, Any]) -> None:
    entry.outdated = {Result(result): why for result, why in view.get("outdated", {}).items()}
    if view.get("models") != len(entry.pool):
        return  # a command has taken the native out since, and the rows have moved
    entry.row = view["row"]
    entry.selected[view["selected"]] = True
    if view["isolated"] is not None:
        entry.isolated = np.isin(np.arange(len(entry.pool)), view["isolated"])


def _place_natives(bench: Workbench, entries: list[OpenPool]) -> None:
    """Anew, since a command may have changed the native or the maps."""

    def work(job: Job) -> list[dict[str, Floats]]:
        return [analysis.place_native(each.embedders, each.pool, job) for each in entries]

    def done(places: list[dict[str, Floats]]) -> None:
        with bench.state.in_one_step():
            for entry, codes in zip(entries, places, strict=True):
                entry.native_codes = codes

    if entries:
        bench.jobs.submit("Placing the native", work, done)
