"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from decoygui.arrays import Floats

_MISSING = frozenset(
    {"", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "nd", "n.d.", "nan", "none", "null"}
    | {"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "<na>", "\\n"}
)
_TRUTH = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_PLAIN = str.maketrans({"−": "-", "–": "-", **dict.fromkeys(" '\u2019Å", "")})


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d*|[1-9]\d{{0,2}}(\{thousands}\d{{3}})+)"
    return re.compile(rf"[-+]?(?=\{decimal}?\d){whole}(\{decimal}\d*)?([eE][-+]?\d+)?%?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def marks_that_fit(cell: str) -> set[str]:
    """The decimal marks under which the cell is a number: both for ``1,234``, none for text."""
    plain = _plain(cell)
    return {mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(plain)}


def marks_shown(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell proves."""
    return {mark for cell in cells if len(fit := marks_that_fit(cell)) == 1 for mark in fit}


def is_ambiguous(cell: str) -> bool:
    """Such as ``1,234``, which is a thousand times larger under one mark than under the other."""
    return len(marks_that_fit(cell)) == 2 and ("," in cell or "." in cell)


def plain_numbers(cells: Sequence[str]) -> Floats | None:
    """The quick way, for a column in which every cell is empty or as Python would write it."""
    try:
        return np.array([cell or "nan" for cell in cells], float)
    except ValueError:
        return None


def read_number(cell: str, mark: str) -> float:
    """NaN for text. `mark` is the decimal mark, unless the cell shows another."""
    if not (fit := marks_that_fit(cell)):
        return np.nan
    mark = mark if mark in fit else fit.pop()
    plain = _plain(cell).replace("," if mark == "." else ".", "").replace(mark, ".")
    return float(plain[:-1]) / 100 if plain.endswith("%") else float(plain)


def _plain(cell: str) -> str:
    plain = unicodedata.normalize("NFKC", cell).translate(_PLAIN)
    if plain.endswith("-") or (plain.startswith("(") and plain.endswith(")")):
        return "-" + plain[:-1].removeprefix("(")  # spreadsheets' styles for negative numbers
    return _TRUTH.get(plain.casefold(), plain)
