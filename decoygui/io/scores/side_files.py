"""The files that lie beside the models and hold their scores."""

import csv
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar, cast

import numpy as np

from decoygui.jobs.job import Job, Notice
from decoygui.problems import Problem

Parsed = TypeVar("Parsed")

ARRAY_ENDINGS = (".json", ".npz", ".npy")
ROSETTA_ENDINGS = (".sc", ".fsc", ".fasc")
RANKING_TABLE = "ranking_scores.csv"

# What reading a cut or foreign file can raise, in decoding it or in looking for a value.
DAMAGE = (
    *(Problem, OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, MemoryError),
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, csv.Error),
)


class DamagedSideFile(Notice):
    pass


def is_side_file(path: str) -> bool:
    """By name alone. CASP QA files, and SCORE lines under other endings, go by their content."""
    return path.lower().endswith((*ARRAY_ENDINGS, *ROSETTA_ENDINGS, RANKING_TABLE))


class SideFiles:
    """All the side files of a load. Its pools share one, so that a table is parsed only once."""

    def __init__(self, paths: Iterable[str], read: Callable[[str], bytes]) -> None:
        """`read` gives the unpacked content of a side file or of a model's file."""
        self.read = read
        self._paths = set(paths)
        self._tables: dict[str, list[str]] = {}
        self._parsed: dict[tuple[str, object], object] = {}
        for path in sorted(self._paths):
            if not path.lower().endswith(ARRAY_ENDINGS):
                self._tables.setdefault(folder_of(path), []).append(path)

    def __contains__(self, path: str) -> bool:
        return path in self._paths

    def first_of(self, paths: Iterable[str]) -> str:
        """The first that exists, or an empty string."""
        return next((path for path in paths if path in self), "")

    def tables_above(self, folder: str) -> Iterator[str]:
        """The files that list many models, in this folder and then in those that contain it."""
        yield from self._tables.get(folder, ())
        if folder:
            yield from self.tables_above(folder_of(folder[:-1]))

    def arrays(self, path: str) -> Any:
        """The content of a JSON or numpy file. Pickled objects are refused."""
        if not path.endswith((".npz", ".npy")):
            return json.loads(self.read(path))
        loaded = np.load(io.BytesIO(self.read(path)), allow_pickle=False)
        return loaded if isinstance(loaded, np.ndarray) else dict(loaded)

    def parsed(self, path: str, parse: Callable[[bytes], Parsed], job: Job) -> Parsed | None:
        """Parse a file that several models share, or say once that it is damaged."""
        if path not in self:
            return None
        if (path, parse) not in self._parsed:
            try:
                self._parsed[path, parse] = parse(self.read(path))
            except DAMAGE:
                self._parsed[path, parse] = None
                report_damage([path], job)
        return cast(Parsed | None, self._parsed[path, parse])


def folder_of(path: str) -> str:
    """With its closing slash, or "" at the top."""
    return path[: path.rfind("/") + 1]


def report_damage(paths: list[str], job: Job) -> None:
    others = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    job.publish(
        DamagedSideFile(
            f"No scores were taken from {paths[0]}{others}: "
            "cut short, or not in the producer's format."
        )
    )
