"""From a group of models to a pool."""

from collections.abc import Collection
from dataclasses import replace
from itertools import groupby, islice

import numpy as np
from xxhash import xxh3_128_digest

from decoygui.arrays import Bools, Floats, Ints
from decoygui.columns import Column, Role
from decoygui.geometry.chains import best_order, order_chains
from decoygui.io import limits
from decoygui.io.grouping import Group
from decoygui.io.models import Origin
from decoygui.io.names import model_names
from decoygui.io.rereading import FileOriginals
from decoygui.io.scores.evidence import ScoreLines, Sources
from decoygui.io.scores.producers import producer_columns
from decoygui.io.scores.side_files import SideFiles
from decoygui.io.scratch import Scratch
from decoygui.jobs.job import Job
from decoygui.pool import Pool

_BATCH = 50_000  # residues
_GONE = np.empty((0, 3), np.float32)


def assemble(
    group: Group,
    name: str,
    taken: Collection[str],
    side_files: SideFiles,
    scratch: Scratch,
    job: Job,
    reference: tuple[Floats, Bools] | None = None,
) -> Pool:
    """The pool of a group, whose models give up their coordinates so that none is held twice.

    Models that join an earlier pool avoid its `taken` names, and order their identical chains as in
    the `reference` C-alphas and mask.
    """
    models, residues = group.models, group.residues
    if len(models) * len(residues) * 12 > limits.MAX_POOL_BYTES:
        raise limits.TooLarge(
            f"The C-alphas of {name} would pass the limit of {limits.MAX_POOL_BYTES // 2**30} GB. "
            "Load its models in parts."
        )
    ca, mask, b_values = _arrays(group, job)
    positions = [group.positions[model.residues] for model in models]
    if reference is None:
        order = order_chains(ca, mask, residues, job)
    else:
        order = best_order(ca, mask, residues, *reference)
    if order is not None:
        for row in np.flatnonzero((order != np.arange(len(residues))).any(axis=1)).tolist():
            for array in (ca, mask) if b_values is None else (ca, mask, b_values):
                array[row] = array[row, order[row]]
            positions[row] = np.append(np.argsort(order[row]), -1)[positions[row]]
    sources = Sources(
        [model.record.source.path for model in models],
        [model.tag for model in models],
        side_files,
        positions.__getitem__,
        residues,
    )
    lines = ScoreLines([model.scores[0] for model in models], [model.scores[1] for model in models])
    columns = producer_columns(name, sources, lines, b_values, job)
    records = [model.record for model in models]
    imported = tuple(column.name for column in columns)
    originals = FileOriginals(records, [m.residues for m in models], sources, scratch, imported)
    generated = any(model.origin == Origin.GENERATED for model in models)
    names = np.array(model_names(models, taken), object)
    pool = Pool(name, residues, names, ca, mask, generated=generated)
    return with_details(replace(pool, originals=originals).with_columns(*columns))


def _arrays(group: Group, job: Job) -> tuple[Floats, Bools, Floats | None]:
    models = group.models
    shape = len(models), len(group.residues)
    ca, mask = np.zeros((*shape, 3), np.float32), np.zeros(shape, bool)
    has_b = any(model.b_values is not None for model in models)
    b_values = np.full(shape, np.nan, np.float32) if has_b else None
    row = 0
    for (layout, lacks_b), alike in groupby(models, lambda m: (m.residues, m.b_values is None)):
        kept, places = _as_indices(group.positions[layout])
        while batch := list(islice(alike, 1 + _BATCH // len(layout))):
            job.check()
            rows, row = slice(row, row + len(batch)), row + len(batch)
            ca[rows, places] = np.array([model.ca for model in batch])[:, kept]
            mask[rows, places] = True
            if b_values is not None and not lacks_b:
                b_values[rows, places] = np.array([model.b_values for model in batch])[:, kept]
            for model in batch:
                model.ca, model.b_values = _GONE, None
    return ca, mask, b_values


def _as_indices(positions: Ints) -> tuple[Ints | slice, Ints | slice]:
    """Which of a model's residues are kept, and where they go. Slices copy several times faster."""
    if positions[0] >= 0 and (np.diff(positions) == 1).all():
        return slice(None), slice(int(positions[0]), int(positions[-1]) + 1)
    kept = np.flatnonzero(positions >= 0)
    return kept, positions[kept]


def with_details(pool: Pool) -> Pool:
    """Add each model's coverage, and mark the copies."""
    origin = "The share of the pool's residues that the model has."
    columns = [Column("coverage", pool.mask.mean(axis=1), Role.DETAIL, origin=origin)]
    seen: dict[bytes, int] = {}
    first = np.array([seen.setdefault(xxh3_128_digest(ca), row) for row, ca in enumerate(pool.ca)])
    if len(seen) < len(pool):
        copied = np.where(first == np.arange(len(pool)), "", pool.models[first])
        origin = "The earlier model that has exactly these C-alphas."
        columns.append(Column("duplicate_of", copied, Role.DETAIL, origin=origin))
    return pool.with_columns(*columns)
