"""The zip under a project: a JSON manifest that names arrays, texts and lists of byte strings."""

import json
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from decoygui.arrays import Ints
from decoygui.io import limits
from decoygui.io.project.opening import MANIFEST
from decoygui.io.scratch import Scratch, ScratchFull
from decoygui.io.sources import Source
from decoygui.jobs.job import Cancelled, Job
from decoygui.problems import Problem

FORMAT_VERSION = 1

Facts = dict[str, Any]  # what JSON can hold


class BadProject(Problem):
    pass


class NewerProject(BadProject):
    pass


@dataclass(frozen=True, eq=False)
class Blobs:
    """A byte string for each model, in a temporary file, so that the project's own may change."""

    source: Source
    bounds: Ints  # (models + 1,)

    def __getitem__(self, row: int) -> bytes:
        start, end = self.bounds[row : row + 2].tolist()
        return self.source.read(start, end - start) if end > start else b""

    def has(self, row: int) -> bool:
        return bool(self.bounds[row + 1] > self.bounds[row])


class _Written(NamedTuple):
    subject: object  # held, so that no other object gets its id
    facts: Any
    generation: int


class Writer:
    """Writes each object once. What an `earlier` writer wrote is only referred to."""

    def __init__(self, job: Job, earlier: "Writer | None" = None) -> None:
        self.generation: int = earlier.generation + 1 if earlier else 0
        self._earlier = earlier._written if earlier else {}
        self._written: dict[tuple[str, int], _Written] = {}
        self._job = job

    @property
    def generations(self) -> set[int]:
        """Those of the writers whose files this one's manifest needs."""
        return {self.generation, *(each.generation for each in self._written.values())}

    def write(self, file: IO[bytes], describe: Callable[[], Facts]) -> None:
        """`describe` stores things by the other methods, and returns the manifest."""
        with zipfile.ZipFile(file, "w", compresslevel=1) as self._zip:
            manifest = {"format_version": FORMAT_VERSION, **describe()}
            self._zip.writestr(MANIFEST, _json(manifest), zipfile.ZIP_DEFLATED)
        self._earlier = {}

    def once(self, kind: str, subject: object, store: Callable[[], Any]) -> Any:
        """What `store` returned for this very object. It must not itself go through `once`."""
        key = kind, id(subject)
        known = self._written.get(key) or self._earlier.get(key)
        self._written[key] = known or _Written(subject, store(), self.generation)
        return self._written[key].facts

    def shared(self, values: NDArray[Any]) -> str:
        return cast(str, self.once("array", values, lambda: self.array(values)))

    def array(self, values: NDArray[Any]) -> str:
        """The name of its member. Floats barely compress, so they are left as they are."""
        is_text = values.dtype.kind in "OU"
        with self._member(".json" if is_text else ".npy", values.dtype.kind != "f") as (name, file):
            if is_text:
                file.write(_json(values.tolist()))
            else:
                np.lib.format.write_array(file, values, allow_pickle=False)
        return name

    def blobs(self, blobs: Iterable[bytes], compress: bool = True) -> Facts:
        bounds = [0]
        with self._member(".bin", compress) as (name, file):
            for blob in blobs:
                bounds.append(bounds[-1] + (file.write(blob) if blob else 0))
        return {"bytes": name, "bounds": self.array(np.array(bounds))}

    @contextmanager
    def _member(self, ending: str, compress: bool) -> Iterator[tuple[str, IO[bytes]]]:
        self._job.check()
        name = f"{self.generation}-{len(self._zip.filelist)}{ending}"
        self._zip.compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        with self._zip.open(name, "w", force_zip64=True) as file:
            yield name, file


class Reader:
    """An array that was written once is read once, so pools share it again."""

    def __init__(self, zips: Sequence[zipfile.ZipFile], job: Job) -> None:
        self._homes = {name: each for each in zips for name in each.namelist()}
        self._arrays: dict[str, NDArray[Any]] = {}
        self._job = job
        self.scratch = Scratch()
        self.manifest: Facts = json.loads(zips[-1].read(MANIFEST))

    def array(self, name: str, *shape: int) -> NDArray[Any]:
        """It must start with these dimensions, since kernels check no bounds."""
        self._job.check()
        if name not in self._arrays:
            with self._homes[name].open(name) as file:
                if name.endswith(".json"):
                    self._arrays[name] = np.array(json.load(file), object)
                else:
                    self._arrays[name] = np.lib.format.read_array(file, allow_pickle=False)
                require(not file.read(1))  # the checksum is tested at the end
        require(self._arrays[name].shape[: len(shape)] == shape)
        return self._arrays[name]

    def blobs(self, facts: Facts, count: int) -> Blobs:
        name, bounds = facts["bytes"], self.array(facts["bounds"], count + 1)
        with self._homes[name].open(name) as file:
            stream, room = cast(BufferedIOBase, file), limits.MAX_UNPACKED_BYTES
            source, _ = self.scratch.store(Source(name, "", name, ""), stream, room, self._job)
        require(source.size == bounds[-1])
        return Blobs(source, bounds)


def require(condition: object) -> None:
    """Inside `reading`, a failure means that the project is damaged."""
    if not condition:
        raise ValueError("the parts of the project do not fit together")


@contextmanager
def reading(paths: Sequence[Path], job: Job) -> Iterator[Reader]:
    """The last file has the manifest. Whatever goes wrong in the block is put down to damage."""
    path = paths[-1]
    with ExitStack() as stack:
        try:
            files = [stack.enter_context(each.open("rb")) for each in paths]
        except OSError as error:
            raise BadProject(f"Cannot read {path}: {error.strerror}.") from error
        try:
            reader = Reader([stack.enter_context(zipfile.ZipFile(file)) for file in files], job)
            stack.callback(reader.scratch.close)
            if (version := reader.manifest["format_version"]) > FORMAT_VERSION:
                raise NewerProject(
                    f"{path} was saved by a newer decoygui, in format {version}, and this one "
                    f"reads up to format {FORMAT_VERSION}. Upgrade decoygui to open it."
                )
            yield reader
        except (NewerProject, ScratchFull, Cancelled, MemoryError):
            raise
        except Exception as error:  # zipfile, zlib and NumPy raise a dozen kinds between them
            raise BadProject(
                f"{path} is damaged, or is not a decoygui project. "
                "Copy it again, or use an earlier copy."
            ) from error


def _json(facts: object) -> bytes:
    return json.dumps(facts, default=lambda values: values.tolist()).encode()
