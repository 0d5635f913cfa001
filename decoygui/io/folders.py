"""Finding the files in what the user gave."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from decoygui.io.sources import Skipped, Source
from decoygui.jobs.job import Job

_NOT_A_FILE = "It is not a regular file. Save its content to one, and load that."


def is_hidden(name: str) -> bool:
    """Version control's folders, and what file managers leave behind."""
    return name.startswith((".", "__MACOSX"))


def unreadable(path: str, error: OSError) -> Skipped:
    return Skipped(path, f"It cannot be read: {error.strerror or error}.")


def find_files(inputs: Iterable[Path], job: Job) -> list[Source | Skipped]:
    """The files of each input in turn, sorted by name. None is listed twice."""
    entered: set[Path] = set()
    found: dict[str, Source | Skipped] = {}
    for path in inputs:
        is_folder = os.path.isdir(path)  # noqa: PTH112 - Path.is_dir raises where access is denied
        for each in _walk(path, entered, job) if is_folder else [_named_file(path)]:
            found.setdefault(each.path if isinstance(each, Source) else each.source, each)
    return list(found.values())


def files_beside(folder: str) -> list[Source]:
    """The files of one folder, for a file that was picked out of it."""
    try:
        with os.scandir(f"{folder}/") as listing:
            names = sorted(entry.name for entry in listing if entry.is_file())
    except OSError:
        return []
    return [Source(name, "", f"{folder}/{name}", f"{folder}/{name}") for name in names]


def _named_file(path: Path) -> Source | Skipped:
    whole = path.as_posix()
    try:
        path.stat()
    except OSError as error:
        return unreadable(whole, error)
    if not path.is_file():
        return Skipped(whole, _NOT_A_FILE)
    return Source(path.name, path.parent.name, whole, whole)


def _walk(root: Path, entered: set[Path], job: Job) -> Iterator[Source | Skipped]:
    top = root.as_posix().rstrip("/")
    names: list[str] = []
    folders = [""]
    links: list[str] = []  # followed last, so that a folder goes by its own name where it can
    while folders or links:
        job.check()
        inside = folders.pop() if folders else links.pop()
        folder = f"{top}/{inside}"
        try:
            real = Path(folder).resolve()
            if real in entered:
                if inside and Path(folder).is_symlink():
                    reason = "It is a loop of links, or a link to a folder that was already read."
                    yield Skipped(folder.rstrip("/"), reason)
                continue
            entered.add(real)
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield unreadable(folder.rstrip("/"), error)
            continue
        for entry in entries:
            if is_hidden(entry.name):
                continue
            try:
                if entry.is_file():
                    names.append(inside + entry.name)
                elif entry.is_dir():
                    (links if entry.is_symlink() else folders).append(f"{inside}{entry.name}/")
                else:
                    entry.stat()
                    yield Skipped(folder + entry.name, _NOT_A_FILE)
            except OSError as error:
                yield unreadable(folder + entry.name, error)
    container = root.name
    for name in sorted(names):
        path = f"{top}/{name}"
        yield Source(name, container, path, path)
