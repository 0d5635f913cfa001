"""Turning what the models' producers wrote into columns."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from decoygui.arrays import Floats
from decoygui.columns import Column
from decoygui.io.scores.casp_qa import Estimates, is_casp_qa, read_estimates
from decoygui.io.scores.confidences import confidence_columns
from decoygui.io.scores.evidence import ScoreLines, Sources
from decoygui.io.scores.names import ModelIndex, without_ending
from decoygui.io.scores.score_lines import TOTAL, line_columns, read_score_file, total_of
from decoygui.io.scores.side_files import folder_of
from decoygui.io.scores.tokens import read_pae
from decoygui.io.scores.vocabulary import free_name
from decoygui.jobs.job import Job
from decoygui.jobs.quiet import Silent

__all__ = ["producer_columns", "read_pae"]

_Line = tuple[bytes, bytes]  # a header and the values under it


def producer_columns(
    pool_name: str, sources: Sources, lines: ScoreLines, b_values: Floats | None, job: Job
) -> list[Column]:
    """Whole-model and per-residue columns. `b_values` is (models, residues), NaN where absent."""
    rows_under = _rows_under_tables(sources)
    tables = {path: sources.side_files.parsed(path, _read_table, job) for path in rows_under}
    listed: dict[int, _Line] = {}
    for path, table in tables.items():
        if isinstance(table, dict):
            listed = _listed_lines(sources, path, table, rows_under[path]) | listed
    columns = [
        *_rosetta_columns(pool_name, lines, listed, job),
        *confidence_columns(sources, lines.headers, b_values, job),
    ]
    for path, table in tables.items():
        if isinstance(table, Estimates):
            columns += _estimate_columns(sources, table, rows_under[path])

    taken: dict[int, set[str]] = {1: set(), 2: set()}
    for place, column in enumerate(columns):
        columns[place] = replace(column, name=free_name(column.name, taken[column.values.ndim]))
        taken[column.values.ndim].add(columns[place].name)
    return columns


def _read_table(data: bytes) -> Estimates | dict[str, _Line]:
    return read_estimates(data) if is_casp_qa(data) else read_score_file(data)


def _rows_under_tables(sources: Sources) -> dict[str, list[int]]:
    """The models in or below each table's folder, with the deepest tables first.

    Only those with a file to themselves. A silent file's records have their own SCORE lines, and
    their tags repeat from run to run, so a score file's line could be another decoy's.
    """
    rows_in: dict[str, list[int]] = defaultdict(list)
    for row, (path, tag) in enumerate(zip(sources.paths, sources.tags, strict=True)):
        if not tag:
            rows_in[folder_of(path)].append(row)
    rows_under: dict[str, list[int]] = defaultdict(list)
    for folder, rows in rows_in.items():
        for path in sources.side_files.tables_above(folder):
            rows_under[path] += rows
    return dict(sorted(rows_under.items(), key=lambda item: -item[0].count("/")))


def _listed_lines(
    sources: Sources, path: str, tagged: dict[str, _Line], rows: list[int]
) -> dict[int, _Line]:
    """A tag that several subfolders have could be any of theirs, so none of them takes it."""
    names = {row: without_ending(sources.paths[row].rpartition("/")[2]) for row in rows}
    uses = Counter(names.values())
    return {
        row: tagged[name]
        for row, name in names.items()
        if name in tagged and (uses[name] == 1 or folder_of(sources.paths[row]) == folder_of(path))
    }


def _rosetta_columns(
    pool_name: str, own: ScoreLines, listed: dict[int, _Line], job: Job
) -> list[Column]:
    """A model's own scores hold. A score file's line adds to them if it has the same total."""
    if not listed:
        return line_columns(own, pool_name, job)

    headers, values = list(own.headers), list(own.values)
    more_headers, more_values = [b""] * len(headers), [b""] * len(headers)
    for row, line in listed.items():
        if not values[row]:
            headers[row], values[row] = line
        elif np.isclose(total_of(values[row]), total_of(line[1]), rtol=1e-5, atol=0.01):
            more_headers[row], more_values[row] = line
    columns = {
        each.name: each for each in line_columns(ScoreLines(headers, values), pool_name, job)
    }
    for column in line_columns(ScoreLines(more_headers, more_values), pool_name, Silent(job)):
        if column.name.startswith(TOTAL):
            continue
        first = columns.setdefault(column.name, column)
        if first.is_numeric and column.is_numeric:
            np.copyto(first.values, column.values, where=np.isnan(first.values))
    return list(columns.values())


def _estimate_columns(sources: Sources, estimates: Estimates, rows: list[int]) -> list[Column]:
    rows = [row for row in rows if estimates.is_about(sources.paths[row])]
    index = ModelIndex([sources.paths[row] for row in rows])
    records = np.full(len(sources.paths), -1)
    for record, name in enumerate(estimates.names):
        if (model := index.find(name)[0]) >= 0:
            records[rows[model]] = record
    if (records < 0).all():
        return []
    return estimates.columns(records) + estimates.residue_columns(records, sources.residues)
