"""From files, folders and archives to pools."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from decoygui.arrays import Floats
from decoygui.io.assembly import assemble
from decoygui.io.extending import joined, loads_of
from decoygui.io.grouping import Group, group_models
from decoygui.io.models import Model
from decoygui.io.names import numbered, pool_names
from decoygui.io.natives import likeliest_native
from decoygui.io.reading import Reading, read_models
from decoygui.io.rereading import SideFileReader
from decoygui.io.scores.side_files import SideFiles
from decoygui.io.sources import BadFile, Skipped
from decoygui.jobs.garbage import collection_paused
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.residues import Residues

__all__ = ["Loaded", "Skipped", "extend_pool", "models_in", "read_pools", "read_structure"]

Paths = Iterable[str | os.PathLike[str]]


@dataclass(frozen=True)
class Loaded:
    pools: list[Pool]
    skipped: list[Skipped] = field(default_factory=list)
    natives: Mapping[str, str] = field(default_factory=dict)  # by pool, a model that looks like one


@collection_paused()
def read_pools(paths: Paths, job: Job) -> Loaded:
    """A pool for each target, the largest first. A bad file is listed, and never stops the load."""
    reading = _read(paths, job)
    return _new_pools(group_models(reading.models, job), (), reading, _side_files(reading), job)


def extend_pool(pool: Pool, paths: Paths, job: Job) -> Loaded:
    """The pool with the new models behind its own, and then a pool for each other target.

    Models that it was loaded with are passed over, so a running job's folder can be added again.
    """
    reading = _read(paths, job)
    known = {identity for load in loads_of(pool.originals) for identity in load.identities}
    reading.models = [model for model in reading.models if model.record.identity not in known]
    ours, *others = group_models(reading.models, job, pool.residues)
    side_files = _side_files(reading)
    loaded = _new_pools(others, [pool.name], reading, side_files, job)
    if not ours.models:
        return replace(loaded, pools=[pool, *loaded.pools])

    positions, fullest = ours.positions[pool.residues], np.argmax(pool.mask.sum(axis=1))
    ca, mask = np.zeros((len(ours.residues), 3), np.float32), np.zeros(len(ours.residues), bool)
    ca[positions], mask[positions] = pool.ca[fullest], pool.mask[fullest]
    taken = pool.models.tolist()
    added = assemble(ours, pool.name, taken, side_files, reading.scratch, job, (ca, mask))
    natives = dict(loaded.natives)
    row = likeliest_native(ours.models, pool.name, len(pool))
    if row is not None and pool.native is None:
        natives[pool.name] = added.models[row]
    return Loaded([joined(pool, positions, added), *loaded.pools], loaded.skipped, natives)


def read_structure(path: str | os.PathLike[str]) -> tuple[Residues, Floats]:
    """The protein residues of a file's first model, and their (residues, ATOM_SLOTS, 3) atoms."""
    model, atoms = next(models_in(path))
    return model.residues, atoms


def models_in(path: str | os.PathLike[str]) -> Iterator[tuple[Model, Floats]]:
    """One file's models, each with its atoms, as what was unpacked for them is gone afterwards.

    A folder or an archive will do if only one of its files holds models.
    """
    reading = _read([path], Job())
    if not reading.models:
        raise BadFile(f"Cannot use {path} as a structure. {reading.skipped[0].reason}")
    if (count := len({model.record.source.path for model in reading.models})) > 1:
        raise BadFile(f"{path} holds {count:,} structure files. Give the one that you mean.")
    for model in reading.models:
        yield model, model.record.atoms()


def _read(paths: Paths, job: Job) -> Reading:
    # Not `resolve`: a link keeps its own name, and its own neighbours.
    whole = dict.fromkeys(Path(os.path.abspath(path)) for path in paths)  # noqa: PTH100
    return read_models(list(whole), job)


def _side_files(reading: Reading) -> SideFiles:
    files = {model.record.source.path: model.record.source for model in reading.models}
    return SideFiles(reading.side_files, SideFileReader(files | reading.side_files))


def _new_pools(
    groups: list[Group], taken: Collection[str], reading: Reading, side_files: SideFiles, job: Job
) -> Loaded:
    groups = sorted(groups, key=lambda group: -len(group.models))
    names = numbered(pool_names([group.models for group in groups]), taken)
    pools, natives = [], {}
    for group, name in zip(groups, names, strict=True):
        pools.append(assemble(group, name, (), side_files, reading.scratch, job))
        if (row := likeliest_native(group.models, name)) is not None:
            natives[name] = pools[-1].models[row]
    return Loaded(pools, reading.skipped, natives)
