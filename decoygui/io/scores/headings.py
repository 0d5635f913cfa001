"""Finding a table in a sheet: its header, and the column that names the models."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from decoygui.arrays import Ints
from decoygui.columns import Better, Column, Role
from decoygui.io.scores import cells
from decoygui.io.scores.names import UNKNOWN, ModelIndex
from decoygui.io.scores.sheets import BadTable, Sheet
from decoygui.io.scores.vocabulary import MEASURES, meaning_of, on_standard_scale, standard_name
from decoygui.jobs.job import Job, Notice

_NAME_HEADINGS = (
    *("model", "modelname", "description", "decoy", "file", "filename", "name", "structure"),
    *("tag", "pdb", "path", "modelid", "id"),
)
_POOL_HEADINGS = ("pool", "target")
_TITLE_ROWS = 100


class UnreadCells(Notice):
    pass


@dataclass(frozen=True)
class Table:
    path: Path
    separator: str
    headings: list[str]
    cells: list[tuple[str, ...]]  # column by column
    lines: list[int]
    name_place: int

    @property
    def names(self) -> tuple[str, ...]:
        return self.cells[self.name_place]

    @cached_property
    def pool_place(self) -> int | None:
        places = _places_of(_POOL_HEADINGS, self.headings)
        return next((place for place in places if place != self.name_place), None)

    def row(self, number: int) -> list[str]:
        """Without the cells that only say which row it is."""
        return [self.cells[place][number] for place in self._value_places]

    def columns(self, rows: Ints, job: Job) -> list[Column]:
        """The values in these rows, which alone decide between numbers and text, and the scale."""
        columns, chosen = [], rows.tolist()
        is_ranking = {"pool", "rank", "model", "score"} <= set(self.headings)
        for place in self._value_places:
            job.check()
            heading, texts = self.headings[place], [self.cells[place][row] for row in chosen]
            if all(map(cells.is_missing, texts)):
                continue
            values = self._values(place, texts, chosen, job)
            name, origin = standard_name(heading), f"The column {heading} of {self.path.name}."
            meaning = meaning_of(name)
            if values.dtype == object:
                role = Role.LABEL if meaning.role == Role.LABEL else Role.DETAIL
                columns.append(Column(heading, values, role, origin=origin))
            else:
                better = Better.HIGHER if is_ranking and name == "score" else meaning.better
                columns.append(Column(name, values, meaning.role, better, meaning.unit, origin))
        return columns

    @cached_property
    def _value_places(self) -> list[int]:
        keys = (self.name_place, self.pool_place)
        return [place for place, each in enumerate(self.headings) if each and place not in keys]

    def _values(self, place: int, texts: list[str], rows: list[int], job: Job) -> NDArray[Any]:
        heading = self.headings[place]
        numbers = cells.plain_numbers(texts)
        if numbers is None or "," in self._marks_shown:
            mark = self._decimal_mark(place, texts, rows)
            numbers = np.array([cells.read_number(text, mark) for text in texts])
        present = np.array([not cells.is_missing(text) for text in texts])
        mostly_text = 2 * (~np.isnan(numbers)).sum() < present.sum()
        if mostly_text and standard_name(heading) not in MEASURES:
            return np.array(texts, object)
        numbers = on_standard_scale(heading, np.where(np.isinf(numbers), np.nan, numbers))
        if len(unread := np.flatnonzero(present & np.isnan(numbers))):
            job.publish(
                UnreadCells(
                    f"{self.path.name}: {len(unread)} of the cells under {heading} are not numbers "
                    f"in its range and are left empty, such as {texts[unread[0]]!r} in row "
                    f"{self.lines[rows[unread[0]]]}."
                )
            )
        return numbers

    def _decimal_mark(self, place: int, texts: list[str], rows: list[int]) -> str:
        """As the column shows it, or else as the rest of the table does."""
        doubtful = next((n for n, text in enumerate(texts) if cells.is_ambiguous(text)), None)
        if doubtful is None:
            return "."
        own = cells.marks_shown(self.cells[place][:1000])
        if len(own) == 1:
            return own.pop()
        written = "," if "," in texts[doubtful] else "."
        shown = own or self._marks_shown
        if shown == {written} or (not shown and (written == "." or self.separator == ";")):
            return written
        raise BadTable(
            f"{self.path}, row {self.lines[rows[doubtful]]}: {texts[doubtful]} under "
            f"{self.headings[place]} could have decimals or thousands. Save the table with one "
            "decimal mark and no thousands separators."
        )

    @cached_property
    def _marks_shown(self) -> set[str]:
        return cells.marks_shown(
            cell for place in self._value_places for cell in self.cells[place][:1000]
        )


def find_table(path: Path, sheet: Sheet, index: ModelIndex) -> Table | None:
    """None if no column of the sheet names any of the models."""
    top = _header_row(path, sheet, index)
    if top is None:
        return None
    headings, body = sheet.rows[top], sheet.rows[top + 1 :]
    lines = sheet.lines[top + 1 :]
    if sheet.separator.isspace():
        widths = {len(row) for row in body if row[-1]}
        if headings[0] == "#" and widths == {len(headings) - 1}:
            headings = headings[1:]
        elif widths == {len(headings) + 1}:
            headings = ["", *headings]  # R writes no heading over its row names
    for row, line in zip(body, lines, strict=True):
        if sheet.separator and any(row[len(headings) :]):
            raise BadTable(
                f"{path}, row {line}: more cells than the header has. Quote the values that "
                f"contain {sheet.separator!r}, or save the table as XLSX."
            )
    columns = [each[1:] for each in zip_longest(headings, *body, fillvalue="")]
    headings = [" ".join(each.lstrip("# ").split()) for each in headings]
    words = [n for n, each in enumerate(columns) if each and not cells.marks_that_fit(each[0])]
    for place in _places_of(_NAME_HEADINGS, headings) + words:
        if any(index.find(name)[0] != UNKNOWN for name in columns[place]):
            return Table(path, sheet.separator, headings, columns, lines, place)
    return None


def _header_row(path: Path, sheet: Sheet, index: ModelIndex) -> int | None:
    """The row of words above the first model that looks most like a header, below any title."""
    candidates: dict[int, tuple[bool, int, int]] = {}
    for number, row in enumerate(islice(sheet.rows, _TITLE_ROWS)):
        filled = [cell for cell in row if cell]
        words = [cell for cell in filled if not cells.marks_that_fit(cell)]
        headed = len(row) > 1 and bool(_places_of(_NAME_HEADINGS, row))
        if not headed and any(index.find(word)[0] != UNKNOWN for word in words):
            if not candidates:
                raise BadTable(f"{path} has no header. Add a first row that names its columns.")
            break
        if headed or (words == filled and not any(map(cells.is_missing, words))):
            candidates[number] = headed and len(filled) > 1, len(filled), number
    return max(candidates, key=candidates.__getitem__, default=None)


def _places_of(wanted: tuple[str, ...], headings: list[str]) -> list[int]:
    plain = [re.sub(r"[\W_]", "", heading).casefold() for heading in headings]
    return [plain.index(each) for each in wanted if each in plain]
