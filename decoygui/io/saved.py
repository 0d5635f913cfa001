"""The file that trained models and scorers are saved in: JSON and plain arrays, and no code."""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from decoygui.io.output import replacing
from decoygui.problems import Problem

FORMAT_VERSION = 1


class BadSavedFile(Problem):
    pass


@dataclass(frozen=True)
class Saved:
    kind: str  # "embedding" or "scorer"
    facts: Mapping[str, Any]  # anything that JSON can hold
    arrays: Mapping[str, NDArray[Any]]


def write_saved(saved: Saved, path: str | os.PathLike[str]) -> None:
    header = {"format_version": FORMAT_VERSION, "kind": saved.kind, "facts": saved.facts}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, header=json.dumps(header), **saved.arrays)


def read_saved(path: str | os.PathLike[str], kind: str) -> Saved:
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").item())
        version, saved = header["format_version"], Saved(header["kind"], header["facts"], arrays)
    except OSError as error:
        raise BadSavedFile(f"Cannot read {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise BadSavedFile(f"{path} is damaged, or is not a saved {kind}.") from error
    if version > FORMAT_VERSION:
        raise BadSavedFile(f"{path} was saved by a newer decoygui. Upgrade to open it.")
    if saved.kind != kind:
        raise BadSavedFile(f"{path} is a saved {saved.kind}, and a saved {kind} is needed here.")
    return saved
