"""What can be exported, and what can be chosen about it. This module imports nothing heavy."""

import os
from dataclasses import dataclass
from pathlib import Path

from decoygui.io.output import DRAFT_PREFIX, CannotWrite
from decoygui.io.project import opening
from decoygui.settings import Settings, setting

TABLES = (".csv", ".tsv", ".json", ".xlsx")
PAGES = (".html", ".pdf")
ARRAYS = (".npy", ".npz")
SILENT = (".silent", ".out")
CASP_QA = ".qa"
TAGS = ".tags"
ENCODER = ".keras"
PROJECT = opening.ENDING
FOLDER = "/"

CHOSEN = (TAGS, *SILENT, FOLDER)  # these hold some of the models
FOR_POOLS = (*TABLES, *PAGES, PROJECT, CASP_QA, *ARRAYS, *CHOSEN)


@dataclass
class ExportSettings(Settings):
    """Tables, reports, CASP QA files and codes are about every model, whatever is chosen."""

    choose: str = setting(
        "top",
        "Which models go into a folder, a silent file or a list of tags.",
        choices=("top", "distinct", "flagged", "all"),
    )
    count: int = setting(5, "How many top or distinct models each pool gives.", minimum=1)
    superpose: bool = setting(
        False, "Fill a folder with superposed PDB files that have predicted quality as B."
    )
    records: str = setting(
        "chosen",
        "Whose original records a project keeps: flagged and top-ranked models, or all.",
        choices=("chosen", "all"),
    )
    qmode: int = setting(1, "CASP QA mode: 2 adds each residue's error.", minimum=1, maximum=2)
    target: str | None = setting(None, "CASP QA target, if it is not the pool's name.", kind=str)
    author: str = setting("decoygui", "CASP QA author, or registration code.")


def ending_of(path: str | os.PathLike[str], allowed: tuple[str, ...]) -> str:
    """Which of the `allowed` formats a path asks for. A folder exists, or ends in a slash.

    A `Path` drops that slash, so it needs only to have no ending.
    """
    is_named_so = path.endswith(("/", os.sep)) if isinstance(path, str) else not Path(path).suffix
    is_folder = is_named_so or Path(path).is_dir()
    ending = FOLDER if is_folder else Path(path).suffix.lower()
    if ending not in allowed:
        names = ", ".join(f"{each} for a folder" if each == FOLDER else each for each in allowed)
        raise CannotWrite(f"Cannot write {path}: its name must end in one of {names}")
    return ending


def require_empty(folder: str | os.PathLike[str]) -> None:
    """So that nothing is overwritten, and no model of an earlier export passes for a chosen one."""
    entries = Path(folder).iterdir() if Path(folder).is_dir() else ()
    if any(not entry.name.startswith(DRAFT_PREFIX) for entry in entries):
        raise CannotWrite(f"{folder} is not empty. Choose a new folder for the models.")
