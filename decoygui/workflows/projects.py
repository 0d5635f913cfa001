"""Saving and opening projects, with the trained models and settings behind their results."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from decoygui.arrays import Ints
from decoygui.embedding import saving
from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.embedder import Embedder
from decoygui.embedding.saved_maps import map_of, saved_map
from decoygui.geometry.cluster_settings import ClusterSettings
from decoygui.io.loading import Loaded
from decoygui.io.names import numbered
from decoygui.io.output import CannotWrite
from decoygui.io.project.archive import BadProject, reading
from decoygui.io.project.file import project_in, write_project
from decoygui.io.project.journal import Journal, journal_files, project_in_journal
from decoygui.io.project.opening import ENDING, is_project
from decoygui.io.project.project import MARKS, Project, as_project
from decoygui.io.saved import BadSavedFile, Saved
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.reports.formats import ExportSettings
from decoygui.scoring import fitted
from decoygui.scoring.learner import Learner

TOP_KEPT = 20  # of each pool, the best models whose original records are kept


def save_project(
    pools: Pool | Sequence[Pool] | Loaded,
    path: str | os.PathLike[str],
    records: str = "chosen",
    job: Job | None = None,
) -> None:
    """Write one file that stands without the decoys' own. It is replaced whole or not at all.

    It keeps the original `records` of "all" models, or of the "chosen": those flagged, noted or
    top-ranked. A record that a project already had stays. Give what `open_project` or `load_all`
    returned, with its pools replaced, to keep its views and skipped files too.
    """
    ExportSettings(records=records).check()
    if not is_project(path):
        raise CannotWrite(f"Cannot write {path}: a project is a file whose name ends in {ENDING}")
    project = as_project(pools)
    if not project.pools or not all(map(len, project.pools)):
        raise CannotWrite(f"Cannot write {path}: there are no models to save.")
    names = numbered([pool.name for pool in project.pools])
    named = [replace(pool, name=name) for pool, name in zip(project.pools, names, strict=True)]
    plain = _with_makers(replace(project, pools=named), _saved)
    write_project(plain, Path(path), partial(_kept_rows, records), job or Job())


def open_project(path: str | os.PathLike[str], job: Job | None = None) -> Project:
    """Flags and notes are its pools' columns ``flag`` and ``note``, and models their `makers`."""
    job = job or Job()
    job.stage(f"Opening {Path(path).name}")
    with reading([Path(path)], job) as reader:
        return _with_makers(project_in(reader, Path(path)), _restored)


def refuse_marked(path: Path, job: Job) -> None:
    """Raise if replacing this project would lose flags or notes, which nothing can make again."""
    with suppress(BadProject):
        pools = open_project(path, job).pools
        if any(any(pool[name]) for pool in pools for name in MARKS if name in pool.columns):
            raise CannotWrite(
                f"{path} has flags or notes that would be lost. Give it as the input to keep "
                "them, write to another file, or delete it."
            )


def open_model(path: str | os.PathLike[str]) -> Autoencoder:
    """The autoencoder in a file that `save_model` wrote, or the one in a project."""
    if not is_project(path):
        return saving.open_model(path)
    makers = [pool.makers.get("autoencoder") for pool in open_project(path).pools]
    models = [each for each in makers if isinstance(each, Autoencoder)]
    if len(models) != 1:
        raise BadSavedFile(
            f"{path} holds {len(models)} trained autoencoders, and one is needed. "
            "Save one with `decoygui train -o`."
        )
    return models[0]


def autosave(project: Project, journal: Journal, job: Job | None = None) -> None:
    journal.write(_with_makers(project, _saved), job or Job())


def recover(folder: Path, job: Job | None = None) -> Project:
    """The last autosave in a journal's folder."""
    if not (files := journal_files(folder)):
        raise BadProject(f"{folder} holds no autosave.")
    with reading(files, job or Job()) as reader:
        return _with_makers(project_in_journal(reader, files[-1]), _restored)


def _kept_rows(records: str, pool: Pool) -> Ints:
    kept = np.full(len(pool), records == "all" or len(pool) <= TOP_KEPT)
    if "rank" in pool.columns:
        kept[np.argsort(pool["rank"])[:TOP_KEPT]] = True
    if "flag" in pool.columns:
        kept |= pool["flag"] == "flagged"
    if "note" in pool.columns:
        kept |= pool["note"] != ""
    return np.flatnonzero(kept)


def _with_makers(project: Project, convert: Callable[[Any], Any]) -> Project:
    def converted(pool: Pool) -> Pool:
        makers = {name: convert(each) for name, each in pool.makers.items()}
        return replace(pool, makers={k: each for k, each in makers.items() if each is not None})

    return replace(project, pools=[converted(pool) for pool in project.pools])


def _saved(maker: object) -> Saved | None:
    """None for a scorer that has learned nothing."""
    match maker:
        case Embedder():
            return saved_map(maker)
        case Learner():
            return fitted.saved_of(maker)
        case ClusterSettings():
            return Saved("clustering", maker.get_params(), {})
        case str() | list():
            return Saved("plain", {"value": maker}, {})
    return None


def _restored(saved: Saved) -> object:
    match saved.kind:
        case "scorer":
            return fitted.scorer_of(saved)
        case "clustering":
            return ClusterSettings().set_params(**saved.facts)
        case "plain":
            return saved.facts["value"]
    return map_of(saved)
