"""Exporting in the background, and copying the table, with flags and notes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QApplication

from decoygui.arrays import Ints
from decoygui.columns import Column, Role
from decoygui.gui.command_lines import map_options, options_for
from decoygui.gui.job_queue import JobQueue
from decoygui.gui.open_pool import Flag, OpenPool
from decoygui.gui.state import Rows
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.reports.formats import TABLES, ExportSettings

if TYPE_CHECKING:
    from pandas import DataFrame

TOPIC = "export"
TABLE_KINDS = "CSV table (*.csv);;Excel workbook (*.xlsx);;JSON (*.json)"


def every_row(entries: list[OpenPool]) -> Rows:
    return {entry: np.arange(len(entry.pool)) for entry in entries}


def flagged_rows(entries: list[OpenPool]) -> Rows:
    found = {entry: np.flatnonzero(entry.flags == Flag.FLAGGED) for entry in entries}
    return {entry: rows for entry, rows in found.items() if len(rows)}


def export(
    bench: Workbench, rows: Rows, path: Path | str, settings: ExportSettings | None = None
) -> None:
    """The pools as they are now. It does not wait for results that are still to come."""
    marks = {entry: (entry.pool, entry.flags.copy(), entry.notes.copy()) for entry in rows}
    skipped, settings = list(bench.state.skipped), settings or ExportSettings()

    def work(job: Job) -> None:
        from decoygui.io.loading import Loaded
        from decoygui.workflows import export

        pools = [marked(*marks[entry], rows[entry]) for entry in rows]
        export.export(Loaded(pools, skipped), path, settings, job)

    def done(_: None) -> None:
        if Path(path).suffix.lower() not in TABLES:
            return  # only a table holds every flag and note
        for entry, (pool, flags, notes) in marks.items():
            if entry.pool.models is pool.models:
                own = rows[entry][entry.unexported[rows[entry]]]
                same = (entry.flags[own] == flags[own]) & (entry.notes[own] == notes[own])
                entry.unexported[own[same]] = False

    words = [*next(iter(rows)).command("rank"), *options_for(settings)]
    # No command line can say which models were picked by hand.
    command = [*words, "-o", path] if _is_whole(rows) and settings.choose != "flagged" else []
    write(bench, path, work, done, command)


def _is_whole(rows: Rows) -> bool:
    return all(len(rows[entry]) == len(entry.pool) for entry in rows)


def export_residues(bench: Workbench, rows: Rows, path: Path) -> None:
    chosen = [(entry.pool, rows[entry]) for entry in rows]

    def table() -> "DataFrame":
        from decoygui.reports.rows import residue_table

        return residue_table([pool.take(own) for pool, own in chosen])

    words = [*next(iter(rows)).command("rank"), "--per-residue", path]
    export_table(bench, table, path, words if _is_whole(rows) else [])


def export_codes(bench: Workbench, entry: OpenPool, embedding: str, path: Path) -> None:
    pool = entry.pool

    def work(job: Job) -> None:
        from decoygui.workflows import export

        export.export_codes(pool, path, embedding)

    words = ["embed", *entry.arguments(columns=False), *map_options(embedding), "-o", path]
    write(bench, path, work, command=words)


def export_encoder(bench: Workbench, entry: OpenPool, path: Path) -> None:
    """It needs Keras, so it takes its turn with the trainings."""
    assert entry.training is not None
    model = entry.training.model

    def work(job: Job) -> None:
        from decoygui.workflows import export

        export.export_encoder(model, path, job)

    write(bench, path, work, command=_training_command(entry, path), queue=bench.jobs)


def export_model(bench: Workbench, entry: OpenPool, path: Path) -> None:
    assert entry.training is not None
    model = entry.training.model

    def work(job: Job) -> None:
        from decoygui.embedding.saving import save_model

        save_model(model, path)

    write(bench, path, work, command=_training_command(entry, path))


def _training_command(entry: OpenPool, path: Path) -> list[object]:
    """None for a model that was opened from a file, which has no test error."""
    if entry.training is None or np.isnan(entry.training.test_mse):
        return []
    return [
        "train",
        *entry.arguments(columns=False),
        *options_for(entry.training.model),
        "-o",
        path,
    ]


def export_table(
    bench: Workbench, table: "Callable[[], DataFrame]", path: Path, command: Sequence[object] = ()
) -> None:
    def work(job: Job) -> None:
        from decoygui.reports.tables import write_table

        write_table(table(), path)

    write(bench, path, work, command=command)


def write(
    bench: Workbench,
    path: Path | str,
    work: Callable[[Job], None],
    done: Callable[[None], None] = lambda _: None,
    command: Sequence[object] = (),
    queue: JobQueue | None = None,
) -> None:
    """Run `work`, which writes `path`, unless that is a file that an open pool was made from."""
    entries = bench.state.pools
    pools = [entry.pool for entry in entries]
    files = [file for e in entries for file in (*e.paths, *e.tables, e.native_file) if file]

    def guarded(job: Job) -> None:
        from decoygui.reports.inputs import refuse_inputs

        refuse_inputs(path, pools, files)
        work(job)

    title, queue = f"Exporting to {Path(path).name}", queue or bench.lookups
    queue.submit(title, guarded, done, topic=TOPIC, command=command, logged=True, replaces=False)


def finish(queue: JobQueue) -> None:
    """Wait for the files that were asked for."""
    if queue.find(TOPIC, None):
        queue.wait()


def copy(bench: Workbench, rows: Rows) -> None:
    """With a header, and tabs between the cells, as spreadsheets paste it."""
    marks = [(entry.pool, entry.flags.copy(), entry.notes.copy(), rows[entry]) for entry in rows]

    def work(job: Job) -> str:
        from decoygui.reports.tables import csv_text
        from decoygui.workflows.export import table_of

        return csv_text(table_of([marked(*each) for each in marks]), "\t")

    bench.lookups.submit("Copying", work, QApplication.clipboard().setText, topic="copy")


def marked(pool: Pool, flags: Ints, notes: np.ndarray, rows: Ints) -> Pool:
    words = np.array([flag.word for flag in sorted(Flag)], object)[flags - min(Flag)]
    pool = pool.with_columns(Column("flag", words, Role.DETAIL), Column("note", notes, Role.DETAIL))
    return pool if len(rows) == len(pool) else pool.take(rows)
