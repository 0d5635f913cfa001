"""One whole structure, from a file of its own or from among a pool's models."""

import os
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from decoygui.arrays import Floats
from decoygui.io.loading import first_model
from decoygui.io.models import Origin
from decoygui.pool import Pool
from decoygui.residues import Residues


@dataclass(frozen=True, eq=False)
class Structure:
    name: str
    residues: Residues
    atoms: Floats  # (residues, ATOM_SLOTS, 3), NaN where absent
    is_experimental: bool = False
    files: tuple[Path, ...] = ()  # its own, unless it was one of a pool's models


def structure_in(path: str | os.PathLike[str]) -> Structure:
    model, file = first_model(path), Path(path).absolute()
    is_experimental = model.origin == Origin.EXPERIMENTAL
    return Structure(file.name, model.residues, model.record.atoms(), is_experimental, (file,))


def structure_of(pool: Pool, name: str) -> Structure:
    """A model as its maker wrote it, with the tags, ends and chains that the pool left out."""
    rows = np.flatnonzero(pool.models == name)
    original = pool.originals.record(int(rows[0])) if pool.originals else None
    if original is None:
        present = np.flatnonzero(pool.mask[rows[0]])
        return Structure(name, pool.residues.take(present), pool.atoms(rows)[0, present])
    with tempfile.TemporaryDirectory(prefix="decoygui-") as folder:
        path = Path(folder, f"model{original.ending}")
        path.write_bytes(original.header + original.body)
        return replace(structure_in(path), name=name, files=())
