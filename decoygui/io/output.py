"""Writing a file, or a folder of files, whole or not at all."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from decoygui.io.temporary import TemporaryFolder
from decoygui.problems import Problem

DRAFT_PREFIX = ".decoygui-"


class CannotWrite(Problem):
    pass


def require_writable(path: str | os.PathLike[str]) -> None:
    """So that a long job does not find out only at its end."""
    whole = Path(path).resolve()
    start = whole if whole.is_dir() else whole.parent
    folder = next(each for each in (start, *start.parents) if os.path.lexists(each))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        cause = "is read-only" if folder.is_dir() else "is not a folder"
        raise CannotWrite(f"Cannot write {path}: {folder} {cause}. Write it elsewhere.")


@contextmanager
def replacing(
    path: str | os.PathLike[str], guard: Callable[[], AbstractContextManager[None]] = nullcontext
) -> Iterator[Path]:
    """Give a draft path to write to. It takes the place of `path` only if the block succeeds.

    That last step runs inside `guard`, which may still refuse it.
    """
    target = Path(path).resolve()
    with _draft_folder(target.parent, path) as folder:
        draft = folder / target.name
        yield draft
        if draft.is_file():
            _sync(draft, os.O_RDWR)
            with suppress(OSError):  # a private file stays private
                shutil.copymode(target, draft)
        with guard():
            draft.replace(target)
    with suppress(OSError):  # Windows and some network disks cannot sync a folder
        _sync(target.parent, os.O_RDONLY)


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Give a draft folder. What it holds moves into `folder` only if the block succeeds."""
    with _draft_folder(folder, folder) as temporary:
        (draft := temporary / "draft").mkdir()
        yield draft
        for entry in list(draft.iterdir()):
            entry.rename(folder / entry.name)


@contextmanager
def _draft_folder(parent: Path, wanted: str | os.PathLike[str]) -> Iterator[Path]:
    try:
        with _made(parent), TemporaryFolder(DRAFT_PREFIX, parent) as folder:
            yield folder
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise CannotWrite(
            f"Cannot write {wanted}: {cause}. What was there is unchanged. Write it elsewhere."
        ) from error


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """The folders that this makes go again if nothing was put in them."""
    new = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        with suppress(OSError):
            for each in new:
                each.rmdir()


def _sync(path: Path, mode: int) -> None:
    """Otherwise a power cut could leave the new name on a file that was never written."""
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
