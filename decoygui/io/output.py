"""Writing a file whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from decoygui.problems import Problem


class CannotWrite(Problem):
    pass


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a draft path to write to. It takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".decoygui-") as folder:
            draft = Path(folder) / target.name
            yield draft
            if draft.is_file():
                _sync(draft, os.O_RDWR)
                with suppress(OSError):  # a private file stays private
                    shutil.copymode(target, draft)
            draft.replace(target)
        with suppress(OSError):  # Windows and some network disks cannot sync a folder
            _sync(target.parent, os.O_RDONLY)
    except OSError as error:
        raise CannotWrite(f"Cannot write {path}: {error.strerror}.") from error


def _sync(path: Path, mode: int) -> None:
    """Otherwise a power cut could leave the new name on a file that was never written."""
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
