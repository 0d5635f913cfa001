"""Finding a project's models again in the files that they came from."""

import posixpath
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from decoygui.io.extending import files_of
from decoygui.io.loading import read_pools
from decoygui.io.models import Identity
from decoygui.jobs.job import Job
from decoygui.jobs.quiet import Silent
from decoygui.pool import Pool
from decoygui.problems import Problem

_FEW_FILES = 32  # each load lists the folder, so for more than these all are read in one go


class SourceFiles:
    """Loads files when they are first needed. A model counts only if its bytes are the same."""

    def __init__(self, identities: Sequence[Identity]) -> None:
        self._identities = identities
        self._tried: set[str] = set()
        self._models: dict[tuple[str, int], tuple[Pool, int]] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return SourceFiles, (self._identities,)

    def find(self, rows: Sequence[int]) -> list[tuple[Pool, int] | None]:
        """For each row, a pool that has the model, and its row there."""
        wanted = [self._identities[row] for row in rows]
        with self._lock:
            paths = {path for path, _, _ in wanted} - self._tried
            if len(paths) > _FEW_FILES:
                paths = {path for path, _, _ in self._identities} - self._tried
            if paths:
                self._load(paths)
        return [self._models.get((path, digest)) for path, _, digest in wanted]

    def _load(self, paths: set[str]) -> None:
        self._tried |= paths
        if not (files := sorted({file for path in paths if (file := _on_disk(path))})):
            return
        with suppress(Problem):
            for pool in read_pools(files, Silent(Job())).pools:
                (load,) = files_of(pool.originals)
                for row, (path, _, digest) in enumerate(load.identities):
                    self._models[path, digest] = pool, row
                    self._tried.add(path)


def followed(paths: list[str], saved_in: str, opened_in: str) -> list[str]:
    """The paths as they are now, if the files have moved together with the project."""
    if saved_in == opened_in or not paths[0] or _on_disk(paths[0]):
        return paths
    try:
        root = posixpath.commonpath([*paths, saved_in]).rstrip("/")
    except ValueError:  # a network share and a drive have nothing in common
        return paths
    way_up = posixpath.relpath(f"{root}/", saved_in)
    new_root = posixpath.normpath(posixpath.join(opened_in, way_up)).rstrip("/")
    moved = [new_root + path[len(root) :] for path in paths]
    return moved if _on_disk(moved[0]) else paths


def _on_disk(path: str) -> str:
    """The plain file or the archive that a source's path leads into, or "" if it has gone."""
    with suppress(OSError):
        for each in (Path(path), *Path(path).parents):
            if each.exists():
                return str(each) if each.is_file() else ""
    return ""
