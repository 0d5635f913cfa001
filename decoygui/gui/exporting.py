"""Writing and copying the table, with flags and notes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from decoygui.arrays import Ints
from decoygui.columns import Column, Role
from decoygui.gui.open_pool import Flag, OpenPool
from decoygui.gui.state import Rows
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool

TABLE_KINDS = "CSV table (*.csv);;Excel workbook (*.xlsx);;JSON (*.json)"


def every_row(entries: list[OpenPool]) -> Rows:
    return {entry: np.arange(len(entry.pool)) for entry in entries}


def flagged_rows(entries: list[OpenPool]) -> Rows:
    found = {entry: np.flatnonzero(entry.flags == Flag.FLAGGED) for entry in entries}
    return {entry: rows for entry, rows in found.items() if len(rows)}


def export(bench: Workbench, rows: Rows, path: Path) -> None:
    """The pools as they are now. It does not wait for results that are still to come."""
    marks = {entry: (entry.pool, entry.flags.copy(), entry.notes.copy()) for entry in rows}

    def work(job: Job) -> None:
        from decoygui.workflows import export

        job.stage(f"Writing {path.name}")
        export.export([_marked(*marks[entry], rows[entry]) for entry in rows], path)

    def done(_: None) -> None:
        for entry, (pool, flags, notes) in marks.items():
            if entry.pool.models is pool.models:
                own = rows[entry][entry.unexported[rows[entry]]]
                same = (entry.flags[own] == flags[own]) & (entry.notes[own] == notes[own])
                entry.unexported[own[same]] = False

    first = next(iter(rows))
    command = ["rank", *first.arguments(), "--method", first.method, "-o", path]
    title = f"Exporting to {path.name}"
    bench.lookups.submit(title, work, done, topic="export", command=command, replaces=False)


def copy(bench: Workbench, rows: Rows) -> None:
    """With a header, and tabs between the cells, as spreadsheets paste it."""
    marks = [(entry.pool, entry.flags.copy(), entry.notes.copy(), rows[entry]) for entry in rows]

    def work(job: Job) -> str:
        from decoygui.reports.tables import csv_text
        from decoygui.workflows.export import table_of

        return csv_text(table_of([_marked(*each) for each in marks]), "\t")

    bench.lookups.submit("Copying", work, QApplication.clipboard().setText, topic="copy")


def _marked(pool: Pool, flags: Ints, notes: np.ndarray, rows: Ints) -> Pool:
    words = np.array([flag.word for flag in sorted(Flag)], object)[flags - min(Flag)]
    pool = pool.with_columns(Column("flag", words, Role.DETAIL), Column("note", notes, Role.DETAIL))
    return pool if len(rows) == len(pool) else replace(pool, residue_columns={}).take(rows)
