"""Where things are kept that can be made again."""

import getpass
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from decoygui.problems import Problem


class NoCacheFolder(Problem):
    pass


def cache_folder() -> Path:
    """The user's cache or, where the home folder cannot be written, a private temporary one."""
    usual = platformdirs.user_cache_path("decoygui")
    with suppress(OSError):
        _try_writing(usual)
        return usual
    with suppress(OSError):
        user = os.getuid() if hasattr(os, "getuid") else getpass.getuser()
        spare = Path(tempfile.gettempdir(), f"decoygui.cache.{user}")
        # Compiled code is loaded from it, so another user must not have made it.
        if _try_writing(spare) == spare.lstat().st_uid:
            return spare
    raise NoCacheFolder(
        f"Neither {usual} nor the temporary folder can be written. Set TMPDIR to one that can."
    )


def lend_to_matplotlib() -> None:
    """In a read-only home it would complain, and leave a new folder of fonts behind each time."""
    with suppress(NoCacheFolder):
        os.environ.setdefault("MPLCONFIGDIR", str(cache_folder() / "matplotlib"))


def _try_writing(folder: Path) -> int:
    """Gives the owner of a file that this process writes there."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        file.write(b"room?")
        return os.fstat(file.fileno()).st_uid
