"""Finding the file that says which atoms a trajectory holds."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from decoygui.arrays import Ints
from decoygui.io import mmcif, pdb
from decoygui.io.atom_table import AtomTable, heavy_atom_rows
from decoygui.io.scanning import word
from decoygui.io.sources import Source
from decoygui.problems import Problem
from decoygui.residues import Residues

_ENDING = re.compile(r"\.(pdb|ent|cif|gro|psf)(?:\.(?:gz|bz2|xz))?$", re.IGNORECASE)
_FILES_TRIED = 50


def topologies(
    trajectory: Source, atom_count: int, neighbours: list[Source]
) -> Iterator[tuple[Residues, Ints]]:
    """For each file with this many atoms, its residues and the (residues, ATOM_SLOTS) atom indices.

    Files in the trajectory's folder come first, and among them its namesake.
    """
    stem = trajectory.path.rpartition(".")[0] + "."
    candidates = [
        (each, end[1].lower()) for each in neighbours if (end := _ENDING.search(each.path))
    ]
    candidates.sort(
        key=lambda c: (not c[0].path.startswith(stem), c[0].folder != trajectory.folder)
    )
    for source, kind in islice(candidates, _FILES_TRIED):
        try:
            atoms = _READERS[kind](source.whole())
            if len(atoms.labels) == atom_count:
                yield heavy_atom_rows(atoms)
        except (Problem, OSError, ValueError, IndexError, OverflowError):
            continue


def _gro_atoms(text: bytes) -> AtomTable:
    _, count, *lines = text.decode("latin-1").splitlines()
    return _table((line[10:15], line[5:10], "", line[:5]) for line in lines[: int(count)])


def _psf_atoms(text: bytes) -> AtomTable:
    before, _, after = text.decode("latin-1").partition("!NATOM")
    rows = [line.split() for line in after.splitlines()[1 : 1 + int(before.split()[-1])]]
    # The last letter of a segment's name is its chain, as in PROA and PROB.
    return _table((row[4], row[3], row[1][-1], row[2]) for row in rows)


def _table(atoms: Iterable[tuple[str, str, str, str]]) -> AtomTable:
    """From each atom's name, residue, chain and number, which may end in an insertion code."""
    labels = []
    for *names, number in atoms:
        insertion = number.strip().lstrip("-0123456789")
        position = int(number.strip().removesuffix(insertion))
        labels.append([*(word(name.strip()) for name in names), position, word(insertion), 0])
    return AtomTable(np.array(labels, np.int64), np.zeros((len(labels), 4), np.float32))


_READERS = {
    "pdb": pdb.all_atoms,
    "ent": pdb.all_atoms,
    "cif": mmcif.all_atoms,
    "gro": _gro_atoms,
    "psf": _psf_atoms,
}
