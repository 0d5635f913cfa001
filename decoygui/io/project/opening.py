"""Telling a project's file, and whose it is to replace. This module imports nothing heavy."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

ENDING = ".decoyproj"
MANIFEST = "project.json"


def is_project(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ENDING and not Path(path).is_dir()


@dataclass(frozen=True)
class Opening:
    """One use of a project's file. It may replace only what it read, or wrote itself."""

    path: Path  # resolved
    revision: str = ""  # of the file when it was read
    token: str = field(default_factory=lambda: uuid4().hex)  # goes into each file that it writes
