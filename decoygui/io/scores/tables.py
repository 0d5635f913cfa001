"""Joining a table of scores or labels to pools, by model name."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from decoygui.arrays import Ints
from decoygui.columns import Column
from decoygui.io.scores.casp_qa import is_casp_qa, read_estimates
from decoygui.io.scores.evidence import ScoreLines
from decoygui.io.scores.headings import find_table
from decoygui.io.scores.matching import Matcher, NoModelMatches
from decoygui.io.scores.merging import merge_columns
from decoygui.io.scores.score_lines import line_columns, read_score_file
from decoygui.io.scores.sheets import BadTable, read_sheets
from decoygui.jobs.job import Job
from decoygui.pool import Pool

MOST_BYTES = 1_000_000_000


def join_table(
    pools: Sequence[Pool], path: str | os.PathLike[str], job: Job | None = None
) -> list[Pool]:
    """Add the columns of a CSV, TSV, XLSX, Rosetta score or CASP QA file to the models it names.

    Rows that name no model are reported, and columns that are already there are kept.
    """
    job, path = job or Job(), Path(path)
    job.stage(f"Joining {path.name}")
    data = _read(path)
    join = _join_sheet
    if is_casp_qa(data):
        join = _join_estimates
    elif re.search(rb"(^\W*|[\r\n])SCORE: ", data[:100_000]):
        join = _join_score_file
    merged = merge_columns(pools, join(Matcher(pools, path, job), data), path.name, job)
    return [
        new if new is old else replace(new, side_inputs=(*new.side_inputs, path.absolute()))
        for new, old in zip(merged, pools, strict=True)
    ]


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_BYTES:
            limit = f"{MOST_BYTES / 1e9:g} GB"
            raise BadTable(f"{path} is over the limit of {limit}. Keep only the columns you need.")
        data = path.read_bytes()
    except OSError as error:
        raise BadTable(f"Cannot read {path}: {error.strerror}.") from error
    if not data.strip():
        raise BadTable(f"{path} is empty.")
    return data


def _join_sheet(matcher: Matcher, data: bytes) -> list[list[Column]]:
    tables = (find_table(matcher.path, s, matcher.index) for s in read_sheets(matcher.path, data))
    table = next((table for table in tables if table), None)
    if table is None:
        raise matcher.nothing_matches()
    targets = None if table.pool_place is None else table.cells[table.pool_place]
    rows = matcher.rows_of_models(table.names, table.row, targets)
    columns = table.columns(rows[rows >= 0], matcher.job)
    if not columns:
        raise BadTable(f"{matcher.path} names models, but has no values for them.")
    return matcher.by_pool([_with_gaps(column, rows) for column in columns], rows)


def _join_score_file(matcher: Matcher, data: bytes) -> list[list[Column]]:
    tagged = read_score_file(data)
    tags, found = list(tagged), list(tagged.values())
    if all(matcher.index.find(tag)[0] < 0 for tag in tags):
        tags = [tag.removesuffix("_0001") for tag in tags]  # which Rosetta adds when it rescores
    rows = matcher.rows_of_models(tags, found.__getitem__)
    columns = []
    for pool, part in zip(matcher.pools, np.split(rows, matcher.starts[1:-1]), strict=True):
        lines = zip(*(found[row] if row >= 0 else (b"", b"") for row in part), strict=True)
        subject = f"{pool.name}, from {matcher.path.name}"
        columns.append(line_columns(ScoreLines(*lines), subject, matcher.job))
    return columns


def _join_estimates(matcher: Matcher, data: bytes) -> list[list[Column]]:
    estimates = read_estimates(data)
    about = [pool for pool in matcher.pools if estimates.is_about(pool.name)]
    if not about:
        raise NoModelMatches(f"{matcher.path} is about {estimates.target}, which is not loaded.")
    narrowed = Matcher(about, matcher.path, matcher.job)
    rows = narrowed.rows_of_models(estimates.names, lambda row: estimates.scores[row].tobytes())
    columns = {
        pool: estimates.columns(part) + estimates.residue_columns(part, pool.residues)
        for pool, part in zip(about, np.split(rows, narrowed.starts[1:-1]), strict=True)
        if (part >= 0).any()
    }
    return [columns.get(pool, []) for pool in matcher.pools]


def _with_gaps(column: Column, rows: Ints) -> Column:
    values = np.full(len(rows), np.nan if column.is_numeric else "", column.values.dtype)
    values[rows >= 0] = column.values
    return replace(column, values=values)
