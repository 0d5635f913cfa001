"""From files, folders and archives to pools."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from decoygui.arrays import Floats
from decoygui.io.assembly import assemble
from decoygui.io.grouping import Group, group_models
from decoygui.io.names import model_names, pool_names
from decoygui.io.natives import likeliest_native
from decoygui.io.reading import Reading, read_models
from decoygui.io.rereading import SideFileReader
from decoygui.io.scores.side_files import SideFiles
from decoygui.io.sources import BadFile, Skipped
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.residues import Residues

__all__ = ["Loaded", "Skipped", "read_pools", "read_structure"]

Paths = Iterable[str | os.PathLike[str]]


@dataclass(frozen=True)
class Loaded:
    pools: list[Pool]
    skipped: list[Skipped] = field(default_factory=list)
    natives: Mapping[str, str] = field(default_factory=dict)  # by pool, a model that looks like one


def read_pools(paths: Paths, job: Job) -> Loaded:
    """A pool for each target, the largest first. A bad file is listed, and never stops the load."""
    reading = _read(paths, job)
    job.stage("Sorting models into pools")
    groups = sorted(group_models(reading.models, job), key=lambda group: -len(group.models))
    return _build(groups, pool_names([group.models for group in groups]), reading, job)


def read_structure(path: str | os.PathLike[str]) -> tuple[Residues, Floats]:
    """The protein residues of a file's first model, and their (residues, ATOM_SLOTS, 3) atoms."""
    reading = _read([path], Job())
    if not reading.models:
        reason = reading.skipped[0].reason if reading.skipped else "It holds no coordinates."
        raise BadFile(f"Cannot use {path} as a structure. {reason}")
    model = reading.models[0]
    return model.residues, model.record.atoms()


def _read(paths: Paths, job: Job) -> Reading:
    # Not `resolve`: a link keeps its own name, and its own neighbours.
    whole = dict.fromkeys(Path(os.path.abspath(path)) for path in paths)  # noqa: PTH100
    return read_models(list(whole), job)


def _build(groups: list[Group], names: list[str], reading: Reading, job: Job) -> Loaded:
    files = {model.record.source.path: model.record.source for model in reading.models}
    side_files = SideFiles(reading.side_files, SideFileReader(files | reading.side_files))
    pools, natives = [], {}
    for group, name in zip(groups, names, strict=True):
        pool = assemble(group, name, model_names(group.models), side_files, reading.scratch, job)
        pools.append(pool)
        if (row := likeliest_native(group.models, name)) is not None:
            natives[name] = pool.models[row]
    return Loaded(pools, reading.skipped, natives)
