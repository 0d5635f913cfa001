"""The temporary folder that compressed inputs are unpacked into, once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from typing import IO, Any

from decoygui.io import limits
from decoygui.io.sources import WINDOW, Source
from decoygui.io.temporary import TemporaryFolder
from decoygui.jobs.job import Job
from decoygui.problems import Problem


class ScratchFull(Problem):
    pass


class Scratch:
    """Each thread appends to a file of its own, so no member's name ever becomes a path.

    The folder is made on first use, and goes when the last pool that reads from it does. A copy
    in another process can read it while the original lives.
    """

    def __init__(self) -> None:
        self._folder: TemporaryFolder | None = None
        self._files: dict[int, IO[bytes]] = {}
        self._size = 0
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Scratch, ()

    def store(
        self, source: Source, stream: BufferedIOBase, room: int, job: Job
    ) -> tuple[Source, bool]:
        """Copy a stream of at most `room` bytes, and give `source` with its bytes here.

        Also says whether the stream came to its proper end. What precedes a cut is sound, and is
        kept. Other damage can lie anywhere before it shows, so it is raised.
        """
        with _needing_space():
            file = self._file()
        start, size, is_whole = file.tell(), 0, True
        while True:
            job.check()
            try:
                piece = stream.read1(WINDOW)
            except EOFError:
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
            with _needing_space():
                file.write(piece)
                file.flush()
        return source._replace(file=file.name, offset=start, size=size), is_whole

    def close(self) -> None:
        """Finish writing."""
        while self._files:
            with suppress(OSError):  # a full disk was reported at the write
                self._files.popitem()[1].close()

    def _file(self) -> IO[bytes]:
        with self._lock:
            self._folder = self._folder or TemporaryFolder("decoygui-")
            thread = threading.get_ident()
            if thread not in self._files:
                self._files[thread] = (self._folder.path / str(thread)).open("wb")
            return self._files[thread]


@contextmanager
def _needing_space() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ScratchFull(
            f"Cannot unpack into the temporary folder: {error.strerror}. "
            "Free some space there, or set TMPDIR to a folder that has more."
        ) from error
