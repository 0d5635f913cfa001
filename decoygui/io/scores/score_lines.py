"""Rosetta's SCORE lines, and the scores of other programs that are put in that form."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from decoygui.columns import Better, Column, Role
from decoygui.io.scores.evidence import ScoreLines
from decoygui.io.scores.vocabulary import free_name, meaning_of
from decoygui.jobs.job import Job, Notice

ROSETTA = b"SCORE:"
TOTAL = "rosetta_score"
_CHUNK = 20_000


class SeveralEnergyFunctions(Notice):
    pass


@dataclass(frozen=True)
class _Block:
    """Models whose lines have the same fields."""

    producer: str
    rows: list[int]
    fields: dict[str, NDArray[Any]]
    function: str  # in words; equal in blocks whose totals can be compared


def read_score_file(data: bytes) -> dict[str, tuple[bytes, bytes]]:
    """Each tag's header and line. The last of a repeated tag holds, as its run wrote last."""
    header, found = ROSETTA, {}
    for line in data.splitlines():
        if line.startswith(ROSETTA):
            tag = line.rsplit(None, 1)[-1]
            if tag == b"description":
                header = line
            elif tag != ROSETTA:
                found[tag.decode(errors="replace")] = header, line
    return found


def total_of(line: bytes) -> float:
    """Rosetta writes the total first."""
    fields = line.split(None, 2)
    return _number(fields[1]) if len(fields) > 1 else np.nan


def line_columns(lines: ScoreLines, subject: str, job: Job) -> list[Column]:
    """One column for each field, and one total for each energy function. Notices name `subject`."""
    rows_under: dict[bytes, list[int]] = defaultdict(list)
    for row, (header, values) in enumerate(zip(lines.headers, lines.values, strict=True)):
        if values:
            rows_under[header].append(row)

    columns: dict[str, Column] = {}
    totals: dict[str, str] = {}
    for header, rows in sorted(rows_under.items(), key=lambda item: -len(item[1])):
        for start in range(0, len(rows), _CHUNK):
            job.check()
            for block in _blocks(header, rows[start : start + _CHUNK], lines.values):
                _fill(columns, totals, block, len(lines.values))
    if len(totals) > 1:
        names = ", ".join(totals.values())
        job.publish(
            SeveralEnergyFunctions(
                f"{subject}: Rosetta's totals come under {len(totals)} different SCORE headers and "
                f"cannot be compared, so each has its own column: {names}."
            )
        )
    return sorted(columns.values(), key=lambda column: column.name not in totals.values())


def _fill(columns: dict[str, Column], totals: dict[str, str], block: _Block, count: int) -> None:
    for field, values in block.fields.items():
        if field != TOTAL:
            name = free_name(field, ())
        elif (name := totals.get(block.function, "")) == "":
            name = totals[block.function] = free_name(TOTAL, totals.values())
        if name not in columns:
            columns[name] = _empty_column(name, field, block, count)
        if columns[name].values.dtype == values.dtype:
            columns[name].values[block.rows] = values


def _empty_column(name: str, field: str, block: _Block, count: int) -> Column:
    origin = f"{field}, as {block.producer} wrote it."
    if block.fields[field].dtype == object:
        return Column(name, np.full(count, "", object), Role.DETAIL, origin=origin)
    empty = np.full(count, np.nan)
    if field == TOTAL:
        origin = f"Rosetta's total energy, from SCORE lines with {block.function}."
        return Column(name, empty, Role.SCORE, Better.LOWER, "REU", origin)
    meaning = meaning_of(field)
    return Column(name, empty, meaning.role, meaning.better, meaning.unit, origin)


def _blocks(header: bytes, rows: list[int], values: Sequence[bytes]) -> Iterator[_Block]:
    mark, *names = (header or ROSETTA).decode(errors="replace").split()
    producer = "Rosetta" if mark == ROSETTA.decode() else mark.rstrip(":")
    if (table := _parse_in_bulk([values[row] for row in rows], names)) is not None:
        yield _block(producer, rows, names, table)
        return
    by_width: dict[int, list[int]] = defaultdict(list)
    cells = {row: values[row].split()[1:] for row in rows}
    for row in rows:
        by_width[len(cells[row])].append(row)
    for width, alike in by_width.items():
        if width == len(names):
            table = [_parse_cells(each) for each in zip(*map(cells.get, alike), strict=True)]
            yield _block(producer, alike, names, table)
        elif producer == "Rosetta" and width > 1:
            # These lines belong under a header that is missing. Only the total's place is sure.
            totals = np.array([total_of(values[row]) for row in alike])
            yield _Block(producer, alike, {TOTAL: totals}, f"{width} unnamed fields")


def _block(producer: str, rows: list[int], names: list[str], table: list[NDArray[Any]]) -> _Block:
    fields = dict(zip(names, table, strict=True))
    fields.pop("description", None)
    totals = [fields.pop(name) for name in ("total_score", "score") if name in fields]
    terms = (name for name in fields if meaning_of(name).role not in (Role.LABEL, Role.DETAIL))
    function = ", ".join(sorted(terms)) or "no terms"
    # Beside `total_score`, `score` is a copy of it or is left over from an earlier run.
    return _Block(producer, rows, {TOTAL: totals[0], **fields} if totals else fields, function)


def _parse_in_bulk(lines: list[bytes], names: list[str]) -> list[NDArray[Any]] | None:
    """None unless every line has a number under every name but the tag's."""
    kinds = ["S1", *("S1" if name == "description" else "f8" for name in names)]
    record = np.dtype([(f"field{place}", kind) for place, kind in enumerate(kinds)])
    try:
        table = np.loadtxt(lines, record, comments=None, ndmin=1, encoding="latin-1")
    except ValueError:
        return None
    return [_finite(table[f"field{place}"]) for place in range(1, len(kinds))]


def _parse_cells(cells: Sequence[bytes]) -> NDArray[Any]:
    numbers = np.array([_number(cell) for cell in cells])
    if np.isnan(numbers).all() and not any(cell.endswith((b"nan", b"inf")) for cell in cells):
        return np.array([cell.decode(errors="replace") for cell in cells], object)
    return _finite(numbers)


def _number(cell: bytes) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan


def _finite(values: NDArray[Any]) -> NDArray[Any]:
    return np.where(np.isinf(values), np.nan, values) if values.dtype.kind == "f" else values
