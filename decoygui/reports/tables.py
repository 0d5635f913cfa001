"""Writing a table as CSV, JSON or XLSX. Text stays text in a spreadsheet."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from decoygui.io.output import CannotWrite, replacing

_FORMULA_START = r"^(?=[=+\-@\t\r])"
_SHEET_ROWS = 1_048_575


def csv_text(table: pd.DataFrame, separator: str = ",") -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    cells = table.copy(deep=False)
    for name, values in table.items():
        if pd.api.types.is_bool_dtype(values):
            cells[name] = values.map({True: "true", False: "false"})
        elif not pd.api.types.is_numeric_dtype(values):
            cells[name] = values.astype("string").str.replace(_FORMULA_START, "'", regex=True)
    cells.columns = cells.columns.astype("string").str.replace(_FORMULA_START, "'", regex=True)
    return cells.to_csv(index=False, sep=separator, lineterminator="\n")


def _write_csv(table: pd.DataFrame, path: Path) -> None:
    path.write_text(csv_text(table), encoding="utf-8", errors="backslashreplace")


def _write_json(table: pd.DataFrame, path: Path) -> None:
    _widened(table).to_json(path, orient="records", indent=1)


def _write_xlsx(table: pd.DataFrame, path: Path) -> None:
    if len(table) > _SHEET_ROWS:
        raise CannotWrite(f"{len(table):,} rows do not fit in a worksheet. Write a .csv instead.")
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    _widened(table).to_excel(
        path,
        index=False,
        freeze_panes=(1, 0),
        engine="xlsxwriter",
        engine_kwargs={"options": options},
    )


def _widened(table: pd.DataFrame) -> pd.DataFrame:
    """Single precision by its shortest digits, so that 0.1 is not written as 0.1000000015."""
    single = table.select_dtypes(np.float32)
    return table.assign(
        **{name: single[name].to_numpy().astype(str).astype(float) for name in single}
    )


WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".xlsx": _write_xlsx,
}


def write_table(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """The ending of `path` picks the format."""
    ending = Path(path).suffix.lower()
    if ending not in WRITERS:
        raise CannotWrite(f"Cannot write {path}: its name must end in one of {' '.join(WRITERS)}.")
    with replacing(path) as draft:
        WRITERS[ending](table, draft)
