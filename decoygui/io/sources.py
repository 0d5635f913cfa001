"""Where a file's bytes lie, and reading them piece by piece."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from decoygui.arrays import Bytes
from decoygui.io import limits
from decoygui.problems import Problem

WINDOW = 2**20  # small enough to be scanned while it is still in the processor's cache

_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class BadFile(Problem):
    """Readers give the reason alone, and `Skipped` puts the file's name beside it."""


@dataclass(frozen=True)
class Skipped:
    """A file or a record that gave no model."""

    source: str
    reason: str


class Source(NamedTuple):
    """A plain file, or the unpacked content of a compressed file or of an archive's member."""

    name: str  # its path inside the folder or archive
    container: str  # what goes in front of the name where names collide
    path: str  # its whole path, with slashes, leading through any archive
    file: str  # the file on disk that holds the bytes
    offset: int = 0
    size: int | None = None  # None where it fills that file

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    def read(self, start: int, count: int) -> bytes:
        """Up to `count` bytes. Bare descriptors take half the time of `open` on small files."""
        descriptor = os.open(self.file, _READ_ONLY)
        try:
            size = os.lseek(descriptor, 0, os.SEEK_END) if self.size is None else self.size
            os.lseek(descriptor, self.offset + start, os.SEEK_SET)
            return os.read(descriptor, max(0, min(count, size - start)))
        finally:
            os.close(descriptor)

    def length(self) -> int:
        return Path(self.file).stat().st_size if self.size is None else self.size

    def whole(self) -> bytes:
        if self.length() > limits.MAX_RECORD_BYTES:
            raise limits.TooLarge(limits.TOO_LONG)
        return self.read(0, limits.MAX_RECORD_BYTES)


class Window(NamedTuple):
    """Whole records of a text file."""

    text: bytes  # may run on past the last whole record
    data: Bytes  # the same memory, up to the end of that record
    offset: int
    is_last: bool


def windows(source: Source, head: bytes, *markers: bytes) -> Iterator[Window]:
    """Go through a file whose first `WINDOW` bytes are `head`.

    Each marker is a line break and then the start of a line before which the text may be cut.
    """
    text, offset, size = head, 0, WINDOW
    while len(text) == size:
        cut = next((at + 1 for marker in markers if (at := text.rfind(marker)) >= 0), 0)
        if cut:
            yield Window(text, np.frombuffer(text, np.uint8, cut), offset, False)
            offset += cut
        elif size < limits.MAX_RECORD_BYTES:
            size *= 4
        else:
            raise limits.TooLarge(limits.TOO_LONG)
        text = source.read(offset, size)
    yield Window(text, np.frombuffer(text, np.uint8), offset, True)
