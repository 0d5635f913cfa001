"""One whole structure, from a file of its own or from among a pool's models."""

import os
import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from decoygui.arrays import Floats
from decoygui.io.loading import models_in
from decoygui.io.models import Origin
from decoygui.pool import Pool
from decoygui.residues import Residues

_ASSEMBLY = re.compile(r"\.pdb\d+(\.gz)?$", re.IGNORECASE)  # as the wwPDB names them


@dataclass(frozen=True, eq=False)
class Structure:
    name: str
    residues: Residues
    atoms: Floats  # (residues, ATOM_SLOTS, 3), NaN where absent
    is_experimental: bool = False
    files: tuple[Path, ...] = ()  # its own, unless it was one of a pool's models


def structure_in(path: str | os.PathLike[str]) -> Structure:
    """The first model, or all of an assembly, whose models are the copies of its chains."""
    file, models = Path(path).absolute(), models_in(path)
    model, atoms = next(models)
    residues = model.residues
    if _ASSEMBLY.search(file.name):
        for number, (copy, more) in enumerate(models, 2):
            residues, atoms = _with_copy(residues, copy.residues, number), np.vstack([atoms, more])
    return Structure(file.name, residues, atoms, model.origin == Origin.EXPERIMENTAL, (file,))


def _with_copy(residues: Residues, copy: Residues, number: int) -> Residues:
    """Its chains are named as in the wwPDB's mmCIF assemblies: A-2."""
    return Residues(
        residues.sequence + copy.sequence,
        np.append(residues.chains, copy.chains + f"-{number}"),
        np.append(residues.numbers, copy.numbers),
        np.append(residues.insertions, copy.insertions),
    )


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
