"""The cells of a CSV, TSV or spreadsheet file, as text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from decoygui.problems import Problem

SPREADSHEET_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
_SEPARATORS = "\t;,| "
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")  # exports put it there, so that text stays text


class BadTable(Problem):
    pass


@dataclass(frozen=True)
class Sheet:
    """Empty rows are gone, and cells are stripped."""

    rows: list[list[str]]
    lines: list[int]  # each row's number in the file
    separator: str = ""


def read_sheets(path: Path, data: bytes) -> Iterator[Sheet]:
    if path.suffix.lower() in SPREADSHEET_ENDINGS:
        yield from _worksheets(path, data)
        return
    try:
        text = data.decode("utf-8-sig")
        separator = max(_SEPARATORS, key=lambda each: _regularity(text[:100_000], each))
        yield _sheet(_split(text, separator), separator)
    except UnicodeDecodeError as error:
        raise BadTable(f"{path} is not UTF-8 text. Save it as CSV UTF-8 or as XLSX.") from error
    except csv.Error as error:
        raise BadTable(f"{path} is not a table ({error}). Check its quotes.") from error


def _worksheets(path: Path, data: bytes) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            yield _sheet([_text(cell) for cell in row] for row in rows)
    except CalamineError as error:
        message = f"{path} is damaged, locked or not a spreadsheet. Save it again, or as CSV."
        raise BadTable(message) from error


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    return f"{text}0" if re.search(r"\.\d{3}$", text) else text  # 1.2340 cannot mean 1234


def _split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _regularity(text: str, separator: str) -> int:
    """How many rows the separator cuts into the same number of cells."""
    widths = Counter(len(row) for row in _split(text, separator) if len(row) > 1 and any(row))
    most = max(widths.values(), default=0)
    # Spaces also follow other separators, and stand in names and titles.
    return most // 2 if separator == " " else most


def _sheet(rows: Iterable[list[str]], separator: str = "") -> Sheet:
    kept, lines = [], []
    for line, row in enumerate(rows, 1):
        cells = [cell.strip().replace("\xa0", " ") for cell in row]
        if "'" in "".join(cells):
            cells = [_FORMULA_GUARD.sub("", cell) for cell in cells]
        if any(cells):
            kept.append(cells)
            lines.append(line)
    return Sheet(kept, lines, separator)
