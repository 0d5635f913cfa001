"""Temporary folders that do not pile up, even if their process is killed."""

import platform
import shutil
import tempfile
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path

from locket import LockError, lock_file

_LOCK = ".lock"


class TemporaryFolder:
    """It is locked while in use, so a later one can tell which of its kind were abandoned.

    It is removed at the end of a ``with`` block, or when nothing refers to it any more.
    """

    def __init__(self, prefix: str, parent: Path | None = None) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
        held = ExitStack()
        held.callback(shutil.rmtree, self.path, ignore_errors=True)
        self._remove = weakref.finalize(self, held.close)
        # Not every network disk shares its locks, so each machine clears up only after itself.
        mark = f".locked-on-{platform.node()}"
        with suppress(OSError):  # and some have no locks at all
            held.enter_context(lock_file(self.path / _LOCK))
            for each in list(self.path.parent.glob(f"{prefix}*/{mark}")):
                if each.parent.lstat().st_uid == self.path.stat().st_uid:
                    _remove_if_abandoned(each.parent)
            (self.path / mark).touch()

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self._remove()


def _remove_if_abandoned(folder: Path) -> None:
    with suppress(LockError, OSError):
        with lock_file(folder / _LOCK, timeout=0):
            pass
        shutil.rmtree(folder)
