"""What a project holds once it is open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from decoygui.arrays import Ints
from decoygui.columns import Role
from decoygui.io.extending import loads_of
from decoygui.io.loading import Loaded
from decoygui.io.project.opening import Opening
from decoygui.pool import Pool
from decoygui.residues import Residues

MARKS = ("flag", "note")  # the text columns that hold them

_DETAILS = ("coverage", "duplicate_of")


@dataclass(frozen=True)
class Project(Loaded):
    """``dataclasses.replace(project, pools=...)`` carries all the rest over to newer pools."""

    # By pool name: the pool with its tables and native, all its residues, and no results.
    inputs: Mapping[str, Pool] = field(default_factory=dict)
    views: Mapping[str, Any] = field(default_factory=dict)  # the window's, as JSON
    history: Sequence[Mapping[str, Any]] = ()  # the versions that have saved it, and since when
    opening: Opening | None = None

    def inputs_of(self, pool: Pool) -> tuple[Pool, Ints]:
        """The inputs with the pool's rows, and where the pool's residues lie among theirs."""
        inputs, everywhere = self.inputs.get(pool.name), np.arange(len(pool.residues))
        if inputs is not None and (inputs.native is None) == (pool.native is None):
            if inputs.ca is pool.ca:
                return inputs, everywhere
            if len(inputs) != len(pool):
                inputs = with_models_of(inputs, pool)
            positions = _positions(pool.residues, inputs.residues)
            if np.array_equal(inputs.ca[:, positions], pool.ca):
                return inputs, positions
        return _without_results(pool), everywhere


def as_project(pools: Pool | Sequence[Pool] | Loaded) -> Project:
    if isinstance(pools, Loaded):
        return pools if isinstance(pools, Project) else Project(**vars(pools))
    return Project([pools] if isinstance(pools, Pool) else list(pools))


def with_models_of(pool: Pool, fewer: Pool) -> Pool:
    names = set(fewer.models)
    return pool.take(np.flatnonzero([name in names for name in pool.models]))


def _positions(part: Residues, whole: Residues) -> Ints:
    ahead = enumerate(whole.label(position) for position in range(len(whole)))
    wanted = (part.label(position) for position in range(len(part)))
    return np.array([next((at for at, each in ahead if each == label), 0) for label in wanted])


def _without_results(pool: Pool) -> Pool:
    given = {*_DETAILS, *(name for load in loads_of(pool.originals) for name in load.imported)}
    columns = (*pool.columns.values(), *pool.residue_columns.values())
    kept = [c for c in columns if c.name in given or c.role in (Role.LABEL, Role.UNKNOWN)]
    return replace(pool, columns={}, residue_columns={}, embeddings={}).with_columns(*kept)
