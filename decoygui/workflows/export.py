"""Writing pools as tables, reports, models and codes. A path's ending picks the format."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from decoygui.arrays import Ints
from decoygui.io.loading import Loaded
from decoygui.io.output import CannotWrite, replacing
from decoygui.io.project.project import as_project
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.reports import formats, records
from decoygui.reports.casp_qa import qa_lines
from decoygui.reports.codes import write_codes
from decoygui.reports.document import Document
from decoygui.reports.formats import ExportSettings, ending_of
from decoygui.reports.inputs import refuse_inputs
from decoygui.reports.order import best_first, in_order, top_rows
from decoygui.reports.outputs import write_each
from decoygui.reports.pages import write_document
from decoygui.reports.rows import table_of
from decoygui.reports.tables import write_table
from decoygui.workflows.load import AnyPath, Paths

if TYPE_CHECKING:
    from decoygui.embedding.autoencoder import Autoencoder

__all__ = ["NothingChosen", "chosen_rows", "export", "export_codes", "export_encoder", "table_of"]


class NothingChosen(Problem):
    pass


def export(
    pools: Pool | Sequence[Pool] | Loaded,
    paths: Paths,
    settings: ExportSettings | None = None,
    job: Job | None = None,
) -> None:
    """Write each of the `paths`. Give a `Loaded` for a report that lists the skipped files.

    The formats are tables (.csv .tsv .json .xlsx), the report (.html .pdf), a .decoyproj project,
    CASP QA (.qa), latent codes (.npy .npz), and the models that `settings` choose (a folder, which
    exists or ends in a slash; .silent or .out; .tags). One that fails does not stop the others.
    """
    settings, job = settings or ExportSettings(), job or Job()
    settings.check()
    if not (loaded := as_project(pools)).pools:
        raise NothingChosen("There is no pool to export.")
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    endings = [ending_of(path, formats.FOR_POOLS) for path in paths]
    for path, ending in zip(paths, endings, strict=True):
        if ending != formats.PROJECT:  # which may be saved over itself
            refuse_inputs(path, loaded.pools)

    @cache  # HTML and PDF share one
    def document() -> Document:
        from decoygui.workflows.report import report

        return report(replace(loaded, pools=in_order(loaded.pools)), job)

    def write(path: AnyPath, ending: str) -> None:
        if ending in formats.PAGES:
            content = document()
            job.stage(f"Writing {Path(path).name}")
            write_document(content, path)
        elif ending in formats.CHOSEN:
            _write_chosen(in_order(loaded.pools), Path(path), ending, settings, job)
        elif ending == formats.PROJECT:
            from decoygui.workflows.projects import save_project

            save_project(loaded, path, settings.records, job=job)
        else:
            job.stage(f"Writing {Path(path).name}")
            _write_whole(loaded.pools, path, ending, settings)

    # A folder must be empty, so it comes before the files that may go into it.
    planned = sorted(zip(paths, endings, strict=True), key=lambda each: each[1] != formats.FOLDER)
    write_each([partial(write, *each) for each in planned])


def chosen_rows(pool: Pool, settings: ExportSettings, job: Job | None = None) -> Ints:
    """The rows of the models that `settings` choose, best first."""
    if settings.choose == "top":
        return top_rows(pool, settings.count)
    if settings.choose == "distinct":
        from decoygui.workflows.cluster import best_distinct

        return best_distinct(pool, settings.count, job=job)
    rows = best_first(pool) if "rank" in pool.columns else np.arange(len(pool))
    if settings.choose == "all":
        return rows
    return rows[pool["flag"][rows] == "flagged"] if "flag" in pool.columns else rows[:0]


def export_codes(pool: Pool, path: AnyPath, embedding: str | None = None) -> None:
    """One embedding, by default the autoencoder's, as a table, an .npy or an .npz."""
    refuse_inputs(path, [pool])
    write_codes(pool, path, embedding)


def export_encoder(model: "Autoencoder", path: AnyPath, job: Job | None = None) -> None:
    """A .keras file that takes (models, residues, 3) C-alphas and gives their codes."""
    from decoygui.reports.encoder import write_encoder

    ending_of(path, (formats.ENCODER,))
    with replacing(path) as draft:
        (job or Job()).offload(write_encoder, model, draft)


def _write_whole(
    pools: Sequence[Pool], path: AnyPath, ending: str, settings: ExportSettings
) -> None:
    if ending in formats.TABLES:
        write_table(table_of(pools), path)
    elif len(pools) > 1:
        raise CannotWrite(
            f"{path} can hold one target, and there are {len(pools):,} pools. "
            "Export them one at a time."
        )
    elif ending == formats.CASP_QA:
        _write_lines(qa_lines(pools[0], settings), path)
    else:
        write_codes(pools[0], path)


def _write_chosen(
    pools: Sequence[Pool], path: Path, ending: str, settings: ExportSettings, job: Job
) -> None:
    chosen = [(pool, rows) for pool in pools if len(rows := chosen_rows(pool, settings, job))]
    if not chosen:
        state = "is flagged" if settings.choose == "flagged" else "has a score and is not rejected"
        raise NothingChosen(f"No model {state}, so there is nothing to write to {path}.")
    job.stage(f"Writing {path.name}", sum(len(rows) for _, rows in chosen))
    if ending == formats.FOLDER:
        from decoygui.reports.model_folder import write_models

        write_models(chosen, path, settings.superpose, job)
    elif ending == formats.TAGS:
        _write_lines(records.tag_lines(chosen, job), path)
    else:
        _write_pieces(records.silent_pieces(chosen, job), path)


def _write_lines(lines: Iterable[str], path: AnyPath) -> None:
    _write_pieces((f"{line}\n".encode(errors="backslashreplace") for line in lines), path)


def _write_pieces(pieces: Iterable[bytes], path: AnyPath) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(pieces)
