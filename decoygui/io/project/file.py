"""Writing and reading a whole project."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from uuid import uuid4

import numpy as np
from locket import LockError, lock_file

from decoygui.arrays import Ints
from decoygui.io.loading import Skipped
from decoygui.io.output import CannotWrite, replacing
from decoygui.io.project.archive import (
    BadProject,
    Facts,
    Reader,
    Writer,
    reading,
    require,
)
from decoygui.io.project.opening import MANIFEST, Opening
from decoygui.io.project.pools import read_pool, write_pool
from decoygui.io.project.project import MARKS, Project
from decoygui.io.project.structures import Donors, read_structures, write_structures
from decoygui.io.scratch import ScratchFull
from decoygui.jobs.job import Job
from decoygui.originals import Excerpt
from decoygui.pool import Pool

_LOCK_SECONDS = 30
_PACKAGES = ("decoygui", "numpy", "scikit-learn", "openTSNE", "keras", "tensorflow", "onnxruntime")


class ProjectChanged(CannotWrite):
    pass


def write_project(project: Project, path: Path, chosen: Callable[[Pool], Ints], job: Job) -> None:
    """`chosen` gives the rows whose original records are kept. The pools' makers are `Saved`."""
    _refuse_changed(project.opening, path)
    earlier = {path.resolve(), *([project.opening.path] if project.opening else [])}
    donors = Donors([*project.pools, *(pool for file in earlier for pool in _pools_in(file, job))])
    job.stage(f"Saving {path.name}", sum(map(len, project.pools)))
    writer = Writer(job)

    def structures(pool: Pool, inputs: Pool) -> Facts:
        return write_structures(writer, inputs, chosen(pool), donors, job)

    @contextmanager
    def if_unchanged() -> Iterator[None]:
        with _locked(path):
            job.check()
            _refuse_changed(project.opening, path)
            yield

    with replacing(path, if_unchanged) as draft, draft.open("wb") as file:
        writer.write(file, partial(describe, writer, project, path, structures))


def describe(
    writer: Writer, project: Project, path: Path, structures: Callable[[Pool, Pool], Facts]
) -> Facts:
    """Store the arrays, and give the manifest."""
    pools = []
    for pool in project.pools:
        inputs, positions = project.inputs_of(pool)
        columns = {name: each for name, each in inputs.columns.items() if name not in MARKS}
        pools.append(
            {
                "pool": write_pool(writer, pool),
                "inputs": write_pool(writer, replace(inputs, columns=columns, makers={})),
                "positions": positions.tolist() if inputs.ca is not pool.ca else None,
                "structures": structures(pool, inputs),
            }
        )
    history = list(project.history)
    if not history or history[-1]["versions"] != _versions():
        now = datetime.now(UTC).isoformat(timespec="seconds")
        history.append({"since": now, "versions": _versions()})
    return {
        "revision": uuid4().hex,
        "token": project.opening and project.opening.token,
        "folder": path.resolve().parent.as_posix(),
        "history": history,
        "pools": pools,
        "skipped": [asdict(each) for each in project.skipped],
        "natives": dict(project.natives),
        "views": dict(project.views),
    }


def project_in(reader: Reader, path: Path) -> Project:
    """Inside `reading`. The pools' makers are `Saved`."""
    manifest, pools, given = reader.manifest, [], {}
    folder = path.resolve().parent.as_posix()
    for facts in manifest["pools"]:
        pool, inputs = read_pool(reader, facts["pool"]), read_pool(reader, facts["inputs"])
        kept = read_structures(reader, facts["structures"], inputs, folder)
        positions = np.arange(len(inputs.residues))[facts["positions"] or slice(None)]
        require((len(inputs), len(positions)) == pool.mask.shape)
        narrowed = Excerpt(kept, np.arange(len(pool)), positions)
        pools.append(replace(pool, originals=narrowed if facts["positions"] else kept))
        given[pool.name] = replace(inputs, originals=kept)
    return Project(
        pools,
        [Skipped(**each) for each in manifest["skipped"]],
        dict(manifest["natives"]),
        given,
        dict(manifest["views"]),
        list(manifest["history"]),
        Opening(path.resolve(), manifest["revision"]),
    )


def _pools_in(path: Path, job: Job) -> list[Pool]:
    with suppress(BadProject, ScratchFull), reading([path], job) as reader:
        return project_in(reader, path).pools
    return []


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Against other writers, from the last look at the old file until it is replaced."""
    lock = path.resolve().with_name(f".{path.resolve().name}.lock")
    with ExitStack() as held:
        with suppress(OSError, LockError):  # a disk without locks, or a writer that hangs
            held.enter_context(lock_file(lock, timeout=_LOCK_SECONDS))
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()


def _refuse_changed(opening: Opening | None, path: Path) -> None:
    if opening is None or path.resolve() != opening.path:
        return
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
    except (OSError, zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        return  # no work of anyone's is left there
    if manifest.get("revision") != opening.revision and manifest.get("token") != opening.token:
        raise ProjectChanged(
            f"Another window or command has saved {path} in the meantime. "
            "Save under another name, so that both are kept."
        )


@cache
def _versions() -> dict[str, str]:
    versions = {}
    for name in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions
