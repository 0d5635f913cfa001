"""Putting a pool and more of its models together."""

from dataclasses import dataclass, replace
from typing import Protocol, cast

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS
from decoygui.arrays import Floats, Ints
from decoygui.columns import Column, Role
from decoygui.io.assembly import with_details
from decoygui.io.models import Identity
from decoygui.io.rereading import FileOriginals
from decoygui.io.scores.score_lines import TOTAL
from decoygui.io.scores.vocabulary import free_name
from decoygui.originals import Excerpt, Original, Originals
from decoygui.pool import Pool


@dataclass(frozen=True, eq=False)
class Joined:
    """The originals of an earlier pool, and then those of the models added to it."""

    earlier: Pool
    positions: Ints  # where the earlier pool's residues lie now
    added: FileOriginals

    def atoms(self, rows: Ints) -> Floats:
        shape = len(rows), len(self.added.sources.residues), ATOM_SLOTS, 3
        atoms, is_added = np.full(shape, np.nan, np.float32), rows >= len(self.earlier)
        atoms[is_added] = self.added.atoms(rows[is_added] - len(self.earlier))
        atoms[np.ix_(~is_added, self.positions)] = self.earlier.atoms(rows[~is_added])
        return atoms

    def pae(self, row: int) -> Floats | None:
        if row >= len(self.earlier):
            return self.added.pae(row - len(self.earlier))
        earlier = self.earlier.originals.pae(row) if self.earlier.originals else None
        if earlier is None:
            return None
        pae = np.full((len(self.added.sources.residues),) * 2, np.nan, np.float32)
        pae[np.ix_(self.positions, self.positions)] = earlier
        return pae

    def record(self, row: int) -> Original | None:
        if row >= len(self.earlier):
            return self.added.record(row - len(self.earlier))
        return self.earlier.originals.record(row) if self.earlier.originals else None


class Load(Protocol):
    """The originals of models that were read together, from their files or from a project."""

    @property
    def identities(self) -> list[Identity]: ...

    @property
    def imported(self) -> tuple[str, ...]: ...


def loads_of(originals: Originals | None) -> list[Load]:
    """Every load that went into a pool, with the models that it has dropped since."""
    if isinstance(originals, Excerpt):
        return loads_of(originals.whole)
    if isinstance(originals, Joined):
        return [*loads_of(originals.earlier.originals), originals.added]
    return [] if originals is None else [cast(Load, originals)]


def files_of(originals: Originals | None) -> list[FileOriginals]:
    return [load for load in loads_of(originals) if isinstance(load, FileOriginals)]


def joined(pool: Pool, positions: Ints, added: Pool) -> Pool:
    """`positions` places the pool's residues among those of `added`, which has them all.

    Columns from files and tables stay, as do labels, and are empty for the models that lack them.
    What was computed over the whole pool no longer holds, and goes.
    """
    count, width = len(pool), len(added.residues)
    ca = np.concatenate([np.zeros((count, width, 3), np.float32), added.ca])
    mask = np.concatenate([np.zeros((count, width), bool), added.mask])
    ca[:count, positions], mask[:count, positions] = pool.ca, pool.mask
    models = np.concatenate([pool.models, added.models])
    generated = pool.generated or added.generated
    whole = Pool(pool.name, added.residues, models, ca, mask, generated=generated)
    if pool.native is not None:
        match = np.full(width, -1)
        match[positions] = pool.native.match
        whole = replace(whole, native=replace(pool.native, match=match))

    imported = {name for load in loads_of(pool.originals) for name in load.imported}
    for column in (*pool.columns.values(), *pool.residue_columns.values()):
        if column.name in imported or column.role in (Role.LABEL, Role.UNKNOWN):
            padded = _empty_like(column, column.name, whole)
            padded.values[(slice(count), positions)[: column.values.ndim]] = column.values
            whole = whole.with_columns(padded)
    (files,) = files_of(added.originals)
    names = []
    for column in (*added.columns.values(), *added.residue_columns.values()):
        if column.name in files.imported:
            home = _home_of(column, whole)
            home.values[count:] = column.values
            whole = whole.with_columns(home)
            names.append(home.name)
    originals = Joined(pool, positions, replace(files, imported=tuple(names)))
    return with_details(replace(whole, originals=originals, side_inputs=pool.side_inputs))


def _home_of(column: Column, pool: Pool) -> Column:
    """The pool's column for the same thing, or a new one. Each energy function has its own."""
    known = pool.columns if column.values.ndim == 1 else pool.residue_columns
    for other in known.values():
        are_totals = column.name.startswith(TOTAL) and other.name.startswith(TOTAL)
        is_same = column.origin == other.origin if are_totals else column.name == other.name
        if is_same and column.is_numeric == other.is_numeric:
            return other
    return _empty_like(column, free_name(column.name, known), pool)


def _empty_like(column: Column, name: str, pool: Pool) -> Column:
    shape = pool.mask.shape[: column.values.ndim]
    is_text = column.values.dtype == object
    kind = object if is_text else np.promote_types(column.values.dtype, np.float32)
    return replace(column, name=name, values=np.full(shape, "" if is_text else np.nan, kind))
