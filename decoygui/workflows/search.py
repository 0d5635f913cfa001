"""Searching a grid of autoencoders for the one that suits a pool."""

import os
from collections.abc import Sequence
from math import isnan
from typing import TYPE_CHECKING

from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.grid import PAPER_GRID, Grid, SearchSettings
from decoygui.embedding.journal import Journal
from decoygui.embedding.search import Row, Search
from decoygui.jobs.job import Job, Notice
from decoygui.pool import Pool

if TYPE_CHECKING:
    import pandas as pd


class Resuming(Notice):
    pass


def search(
    pool: Pool,
    grid: Grid = PAPER_GRID,
    settings: SearchSettings | None = None,
    journal: str | os.PathLike[str] | None = None,
    job: Job | None = None,
) -> list[Row]:
    """One row for each model, best first by validation error. Rows are published as they change.

    Finished trainings are kept in the file `journal`, and are not run again if it is there already.
    ``train(pool, row.settings)`` makes any row the current model.
    """
    job, settings = job or Job(), settings or SearchSettings()
    settings.check()
    models = grid.models(settings.seed)
    prepared = Autoencoder(seed=settings.seed).prepare(pool, job)
    finished = Journal(pool, journal)
    if len(finished):
        job.publish(Resuming(f"Resuming from {journal}, after {len(finished):,} trainings."))
    return sorted(Search(prepared, settings, finished, job).run(models), key=_standing)


def _standing(row: Row) -> tuple[bool, float]:
    error = row.validation_mean
    return row.status != "done", float("inf") if isnan(error) else error


def search_table(rows: Sequence[Row]) -> "pd.DataFrame":
    """Errors are in square angstroms per coordinate. Settings that no model sets are left out."""
    import pandas as pd

    main = ["architecture", "latent", "encoder", "decoder", "recipe"]
    changed = [
        each.name
        for each in Autoencoder.declared()
        if each.name not in main
        and any(getattr(row.settings, each.name) != each.default for row in rows)
    ]
    return pd.DataFrame(
        {
            "number": row.number,
            **{name: _cell(getattr(row.settings, name)) for name in main + changed},
            "status": row.status,
            "repeats": len(row.test_mses),
            "test_mse": row.mean,
            "test_variance": row.variance,
            "test_rmsd": (3 * row.mean) ** 0.5,
            "pca_test_mse": row.pca_test_mse,
            "validation_mse": row.validation_mean,
            "note": row.note,
        }
        for row in rows
    )


def _cell(value: object) -> object:
    return ",".join(map(str, value)) if isinstance(value, tuple) else value
