"""Any table as a file. Text stays text in a spreadsheet."""

import os
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from traceback import clear_frames

import numpy as np
import pandas as pd

from decoygui.io.output import CannotWrite, replacing
from decoygui.reports.document import MOST_ROWS, Document, Table
from decoygui.reports.formats import PAGES, TABLES, ending_of
from decoygui.reports.pages import write_document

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


def _write_csv(table: pd.DataFrame, path: Path, separator: str = ",") -> None:
    path.write_text(csv_text(table, separator), encoding="utf-8", errors="backslashreplace")


def _write_json(table: pd.DataFrame, path: Path) -> None:
    _widened(table).to_json(path, orient="records", indent=1)


def _write_xlsx(table: pd.DataFrame, path: Path) -> None:
    if len(table) > _SHEET_ROWS:
        raise CannotWrite(f"{len(table):,} rows do not fit in a worksheet. Write a .csv instead.")
    from xlsxwriter.exceptions import FileCreateError

    # Its parts go beside the draft, and so go with it.
    options = {"strings_to_formulas": False, "strings_to_urls": False, "tmpdir": str(path.parent)}
    try:
        _widened(table).to_excel(
            workbook := BytesIO(),
            index=False,
            freeze_panes=(1, 0),
            engine="xlsxwriter",
            engine_kwargs={"options": options},
        )
    except FileCreateError as error:
        clear_frames(error.args[0].__traceback__)  # they hold its zip open
        raise error.args[0] from None
    path.write_bytes(workbook.getbuffer())


def _widened(table: pd.DataFrame) -> pd.DataFrame:
    """Single precision by its shortest digits, so that 0.1 is not written as 0.1000000015."""
    single = table.select_dtypes(np.float32)
    return table.assign(
        **{str(name): single[name].to_numpy().astype(str).astype(float) for name in single}
    )


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    ".csv": _write_csv,
    ".tsv": partial(_write_csv, separator="\t"),
    ".json": _write_json,
    ".xlsx": _write_xlsx,
}


def write_table(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """The ending of `path` picks the format. A page shows only the first rows, and says so."""
    ending = ending_of(path, (*TABLES, *PAGES))
    if ending in PAGES:
        page = Table.of(table, "row", printed=MOST_ROWS, is_whole=True)
        write_document(Document(Path(path).stem, "A table from decoygui", [page]), path)
        return
    with replacing(path) as draft:
        _WRITERS[ending](table, draft)
