"""All the decoys of one target."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from decoygui.amino_acids import ATOM_SLOTS, CA
from decoygui.arrays import Bools, Floats, Ints, Texts
from decoygui.columns import Column, Role
from decoygui.native import Native
from decoygui.originals import Excerpt, Originals
from decoygui.problems import Problem
from decoygui.residues import Residues

if TYPE_CHECKING:
    import pandas as pd


class NoSuchColumn(Problem):
    pass


@dataclass(frozen=True, eq=False, repr=False)
class Pool:
    """C-alphas, a mask of the residues present, and a table with one row a decoy.

    A pool never changes. An analysis returns a new one that shares the arrays, so the window can
    show a pool while a job works on it.
    """

    name: str
    residues: Residues
    models: Texts  # (decoys,) unique names
    ca: Floats  # (decoys, residues, 3) float32 angstroms, as in the files; zero where absent
    mask: Bools  # (decoys, residues): which residues each decoy has
    columns: Mapping[str, Column] = field(default_factory=dict)
    residue_columns: Mapping[str, Column] = field(default_factory=dict)
    embeddings: Mapping[str, Floats] = field(default_factory=dict)  # each (decoys, axes)
    native: Native | None = None
    originals: Originals | None = None
    generated: bool = False  # made from a native, so no evidence of selection accuracy
    selection: str = ""  # the residue selection that it was narrowed by
    side_inputs: tuple[Path, ...] = ()  # its tables and its native, which no export may replace
    # The trained models and the settings behind its results, for a project to keep: an embedder by
    # its embedding's name, a scorer by its method's, "ranking", "clusters" and "test errors".
    makers: Mapping[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.models)

    def __repr__(self) -> str:
        return f"<Pool {self.name}: {len(self)} models of {len(self.residues)} residues>"

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.column(name).values

    def column(self, name: str) -> Column:
        if name not in self.columns:
            known = ", ".join(self.columns) or "none"
            raise NoSuchColumn(f"{self.name} has no column {name!r}. Its columns: {known}.")
        return self.columns[name]

    @cached_property
    def first_copy(self) -> Ints:
        """For each decoy, the first row with the same C-alphas: its own, unless it is a copy."""
        if "duplicate_of" not in self.columns:
            return np.arange(len(self))
        first: dict[str, int] = {}
        pairs = enumerate(zip(self["duplicate_of"], self.models, strict=True))
        return np.array([first.setdefault(of or name, row) for row, (of, name) in pairs], int)

    @property
    def distinct(self) -> Ints:
        """The rows that are left when duplicates count once."""
        return np.flatnonzero(self.first_copy == np.arange(len(self)))

    def atoms(self, rows: Ints) -> Floats:
        """(rows, residues, ATOM_SLOTS, 3) heavy atoms, NaN where absent. Ask in batches."""
        if self.originals is not None:
            return self.originals.atoms(np.asarray(rows))
        atoms = np.full((len(rows), len(self.residues), ATOM_SLOTS, 3), np.nan, np.float32)
        atoms[:, :, CA] = np.where(self.mask[rows, :, None], self.ca[rows], np.nan)
        return atoms

    def with_columns(self, *columns: Column) -> Self:
        """Add columns, whole-model or per-residue by shape, replacing any of the same name."""
        whole = {column.name: column for column in columns if column.values.ndim == 1}
        local = {column.name: column for column in columns if column.values.ndim == 2}
        return replace(
            self,
            columns={**self.columns, **whole},
            residue_columns={**self.residue_columns, **local},
        )

    def with_embedding(self, name: str, codes: Floats) -> Self:
        return replace(self, embeddings={**self.embeddings, name: codes})

    def with_makers(self, makers: Mapping[str, Any]) -> Self:
        return replace(self, makers={**self.makers, **makers})

    def without_labels(self) -> Self:
        """What a scorer is allowed to see."""
        return replace(
            self,
            native=None,
            columns={k: c for k, c in self.columns.items() if c.role != Role.LABEL},
            residue_columns={k: c for k, c in self.residue_columns.items() if c.role != Role.LABEL},
        )

    def take(self, rows: Ints | Bools | slice) -> Self:
        """Just these decoys."""
        rows, positions = np.arange(len(self))[rows], np.arange(len(self.residues))
        return replace(
            self,
            models=self.models[rows],
            ca=self.ca[rows],
            mask=self.mask[rows],
            columns={k: c.sliced(rows) for k, c in self.columns.items()},
            residue_columns={k: c.sliced(rows) for k, c in self.residue_columns.items()},
            embeddings={k: codes[rows] for k, codes in self.embeddings.items()},
            originals=self.originals and Excerpt(self.originals, rows, positions),
        )

    def take_residues(self, positions: Ints) -> Self:
        """Just these residues. Columns and embeddings are kept as they were computed."""
        return replace(
            self,
            residues=self.residues.take(positions),
            ca=np.take(self.ca, positions, axis=1),
            mask=np.take(self.mask, positions, axis=1),
            residue_columns={
                k: c.sliced(np.s_[:, positions]) for k, c in self.residue_columns.items()
            },
            native=self.native and self.native.narrowed(positions),
            originals=self.originals and Excerpt(self.originals, np.arange(len(self)), positions),
        )

    def table(self) -> "pd.DataFrame":
        """The columns as a data frame, with the rows in the pool's order."""
        import pandas as pd

        values = {name: column.values for name, column in self.columns.items()}
        return pd.DataFrame({"pool": self.name, "model": self.models, **values})
