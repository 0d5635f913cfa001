"""The temporary folder that compressed inputs are unpacked into, once."""

import lzma
import shutil
import tarfile
import tempfile
import threading
import weakref
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

from decoygui.io import limits
from decoygui.io.sources import WINDOW, Source
from decoygui.jobs.job import Job
from decoygui.problems import Problem

# What the standard library raises on damaged archives and streams.
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


class ScratchFull(Problem):
    pass


class Scratch:
    """Each thread appends to a file of its own, so no member's name ever becomes a path.

    The folder is made on first use, and goes when the last pool that reads from it does. A copy
    in another process can read it while the original lives.
    """

    def __init__(self) -> None:
        self._folder = ""
        self._files: dict[int, IO[bytes]] = {}
        self._size = 0
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Scratch, ()

    def store(self, source: Source, stream: IO[bytes], room: int, job: Job) -> tuple[Source, bool]:
        """Copy a stream of at most `room` bytes, and give `source` with its bytes here.

        Also says whether the stream came to its proper end: what precedes damage is kept.
        """
        file = self._file()
        start, size, is_whole = file.tell(), 0, True
        while True:
            job.check()
            try:
                piece = stream.read1(WINDOW)  # type: ignore[attr-defined]
            except DAMAGE:
                piece, is_whole = b"", False
            if not piece:
                break
            size += len(piece)
            self._size += len(piece)
            if size > room or self._size > limits.MAX_UNPACKED_BYTES:
                self._size -= size
                file.truncate(file.seek(start))
                raise limits.TooLarge(
                    f"It unpacks to over {limits.MAX_EXPANSION:,} times its size, or past the "
                    f"limit of {limits.MAX_UNPACKED_BYTES // 2**30} GB. Unpack it yourself."
                )
            self._write(file, piece)
        return source._replace(file=file.name, offset=start, size=size), is_whole

    def close(self) -> None:
        """Finish writing."""
        while self._files:
            self._files.popitem()[1].close()

    def _file(self) -> IO[bytes]:
        with self._lock:
            if not self._folder:
                self._folder = tempfile.mkdtemp(prefix="decoygui-")
                weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
            thread = threading.get_ident()
            if thread not in self._files:
                self._files[thread] = Path(self._folder, str(thread)).open("wb")  # noqa: SIM115
            return self._files[thread]

    def _write(self, file: IO[bytes], piece: bytes) -> None:
        try:
            file.write(piece)
            file.flush()
        except OSError as error:
            raise ScratchFull(
                f"Cannot unpack into {tempfile.gettempdir()}: {error.strerror}. "
                "Free some space there, or set TMPDIR to a folder that has more."
            ) from error
