"""Compressed files and archives, recognised by their content."""

import bz2
import contextlib
import gzip
import io
import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any, cast

from decoygui.io import limits
from decoygui.io.folders import is_hidden
from decoygui.io.models import CUT_SHORT
from decoygui.io.project.opening import ENDING, MANIFEST
from decoygui.io.scratch import Scratch
from decoygui.io.sources import Skipped, Source
from decoygui.jobs.job import Job

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7z": lzma.open,
}
_ZIP = b"PK\x03"
BROKEN_OFF = "It is cut short or damaged. Any whole models before that point were read."

# What the standard library raises on damaged archives and streams.
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


def is_packed(head: bytes) -> bool:
    return head[:3] in _DECOMPRESSORS or head[:3] == _ZIP or _is_tar(head)


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


class _Reader(io.RawIOBase):
    """A source as a file."""

    def __init__(self, source: Source, size: int) -> None:
        self._source, self._size, self._position = source, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("seek before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        piece = self._source.read(self._position, len(buffer))
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)


def unpack(
    source: Source, head: bytes, is_wanted: Callable[[str], bool], scratch: Scratch, job: Job
) -> Iterator[Source | Skipped]:
    """The content of a compressed file, or the wanted members of an archive, one layer deep."""
    size = source.length()
    room = max(limits.FREE_EXPANSION_BYTES, size * limits.MAX_EXPANSION)
    file = io.BufferedReader(_Reader(source, size), 2**16)
    try:
        if head[:3] in _DECOMPRESSORS:
            with _DECOMPRESSORS[head[:3]](file) as stream:
                content, is_whole = scratch.store(source, stream, room, job)
            if not is_whole:
                yield Skipped(source.path, BROKEN_OFF)
            if is_whole or content.size:
                yield content
        elif _is_tar(head):
            yield from _tar_members(source, file, size, is_wanted, job)
        else:
            yield from _zip_members(source, file, room, is_wanted, scratch, job)
    except (*_DAMAGE, ValueError, NotImplementedError):
        yield Skipped(source.path, "It is damaged and cannot be unpacked. Copy it again.")


def _member(archive: Source, name: str) -> Source:
    name = "/".join(part for part in name.split("/") if part not in ("", "."))
    return archive._replace(name=name, container=archive.name, path=f"{archive.path}/{name}")


def _is_shown(member: Source) -> bool:
    return not any(is_hidden(part) and part != ".." for part in member.name.split("/"))


def _tar_members(
    source: Source, file: IO[bytes], size: int, is_wanted: Callable[[str], bool], job: Job
) -> Iterator[Source | Skipped]:
    """Members are read where they lie in the archive. A link stands for the member it leads to."""
    members: dict[str, Source | Skipped] = {}
    links: dict[Source, str] = {}
    is_whole = False
    with contextlib.suppress(*_DAMAGE), tarfile.open(fileobj=file, mode="r:") as archive:
        for entry in archive:
            job.check()
            member = _member(source, entry.name)
            if entry.isdir() or not (_is_shown(member) and is_wanted(member.path)):
                continue
            if entry.islnk() or entry.issym():
                folder = posixpath.dirname(member.name) if entry.issym() else ""
                links[member] = posixpath.normpath(posixpath.join(folder, entry.linkname))
            elif not entry.isfile() or entry.issparse():
                members[member.name] = Skipped(member.path, "It is not a regular file.")
            elif entry.offset_data + entry.size > size:
                members[member.name] = Skipped(member.path, CUT_SHORT)
            else:
                start = source.offset + entry.offset_data
                members[member.name] = member._replace(offset=start, size=entry.size)
        # tarfile also stops, without a word, at a header that is damaged or missing.
        is_whole = source.read(archive.offset, tarfile.BLOCKSIZE) == bytes(tarfile.BLOCKSIZE)
    for link, name in links.items():
        if isinstance(target := members.get(name), Source):
            members[link.name] = target._replace(name=link.name, path=link.path)
        else:
            members[link.name] = Skipped(link.path, "It links to a file outside the archive.")
    yield from (members[name] for name in sorted(members))
    if not is_whole:
        yield Skipped(source.path, BROKEN_OFF)


def _zip_members(
    source: Source,
    file: IO[bytes],
    room: int,
    is_wanted: Callable[[str], bool],
    scratch: Scratch,
    job: Job,
) -> Iterator[Source | Skipped]:
    with zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        if MANIFEST in names and any(name.endswith(".bin") for name in names):
            # Its few original records would pass for the whole pool.
            yield Skipped(source.path, f"It is a project. Open it as a file named *{ENDING}.")
            return
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            member = _member(source, entry.filename)
            if entry.is_dir() or not (_is_shown(member) and is_wanted(member.path)):
                continue
            try:
                with archive.open(entry) as stream:
                    content, is_whole = scratch.store(
                        member, cast(io.BufferedIOBase, stream), room, job
                    )
            except (*_DAMAGE, RuntimeError, ValueError):
                yield Skipped(member.path, "It is damaged, encrypted, or packed in a rare way.")
            else:
                room -= content.size or 0
                yield content if is_whole else Skipped(member.path, CUT_SHORT)
