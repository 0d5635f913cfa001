"""Pairs of heavy atoms in different residues, by their two types and their distance."""

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS, CA, HEAVY_ATOMS
from decoygui.arrays import Floats, Ints
from decoygui.kernels import kernel

BIN_WIDTH = 0.5  # angstroms
BINS = 31
LEAST_ATOMS = 0.9  # the share of its residues' heavy atoms that a model needs
TYPES = [(letter, atom) for letter, atoms in HEAVY_ATOMS.items() if letter != "X" for atom in atoms]

_TYPE_OF = {
    letter: [TYPES.index((letter, atom)) for atom in atoms] + [-1] * (ATOM_SLOTS - len(atoms))
    for letter, atoms in HEAVY_ATOMS.items()
    if letter != "X"
}
_REACH = BINS * BIN_WIDTH


def atom_types(sequence: str) -> Ints:
    """(residues, ATOM_SLOTS) places in TYPES; -1 in empty slots and in unknown residues."""
    return np.array([_TYPE_OF.get(letter, [-1] * ATOM_SLOTS) for letter in sequence], np.int32)


def share_of_atoms(atoms: Floats, types: Ints) -> float:
    """Of the heavy atoms that a model's residues should have, the share that it has."""
    present = ~np.isnan(atoms[:, :, 0])
    wanted = (types >= 0) & present[:, CA, None]
    return float((present & wanted).sum() / max(wanted.sum(), 1))


def pair_table(values: Floats | None = None) -> Floats:
    """(TYPES, TYPES, BINS) values, or zeros, with the bin that takes all the longer distances."""
    table = np.zeros((len(TYPES), len(TYPES), BINS + 1), np.float32)
    if values is not None:
        table[:, :, :BINS] = values
    return table


def count_pairs(atoms: Floats, types: Ints, table: Floats) -> None:
    """Add one structure's pairs to a `pair_table`, each once, with the earlier atom first."""
    _visit(np.ascontiguousarray(atoms, np.float32), types, table.reshape(len(TYPES), -1), True)


def pair_energy(atoms: Floats, types: Ints, table: Floats) -> float:
    """The sum of a `pair_table` over the pairs of (residues, ATOM_SLOTS, 3) atoms."""
    flat = table.reshape(len(TYPES), -1)
    return _visit(np.ascontiguousarray(atoms, np.float32), types, flat, False)


@kernel
def _visit(atoms: Floats, types: Ints, table: Floats, counting: bool) -> float:
    points, kinds, starts, radii = _pack(atoms, types)
    near = np.empty_like(points)
    near_kinds, cells = np.empty_like(kinds), np.empty_like(kinds)
    total = 0.0
    for residue in range(len(atoms)):
        count = _gather(atoms, residue, points, kinds, starts, radii, near, near_kinds)
        for atom in range(starts[residue], starts[residue + 1]):
            _find_cells(points[:, atom], near, near_kinds, count, cells)
            row = table[kinds[atom] // (BINS + 1)]
            if counting:
                for other in range(count):
                    row[cells[other]] += 1
            else:
                total += _sum_cells(row, cells, count)
    return total


@kernel
def _pack(atoms: Floats, types: Ints) -> tuple[Floats, Ints, Ints, Floats]:
    """The atoms that are present, axis by axis, and how far each residue's lie from its C-alpha.

    An atom's kind is where its type's bins start in a row of the table.
    """
    points = np.empty((3, types.size), np.float32)
    kinds = np.empty(types.size, np.uint32)
    starts = np.zeros(len(atoms) + 1, np.int64)
    radii = np.zeros(len(atoms), np.float32)
    count = 0
    for residue in range(len(atoms)):
        for slot in range(ATOM_SLOTS):
            radius = _distance(atoms[residue, slot], atoms[residue, CA])
            if types[residue, slot] >= 0 and np.isfinite(radius):
                for axis in range(3):
                    points[axis, count] = atoms[residue, slot, axis]
                kinds[count] = types[residue, slot] * (BINS + 1)
                radii[residue] = max(radii[residue], radius)
                count += 1
        starts[residue + 1] = count
    return points, kinds, starts, radii


@kernel
def _gather(
    atoms: Floats,
    residue: int,
    points: Floats,
    kinds: Ints,
    starts: Ints,
    radii: Floats,
    near: Floats,
    near_kinds: Ints,
) -> int:
    """Copy out the atoms of the later residues that could be within reach."""
    count = 0
    for other in range(residue + 1, len(atoms)):
        if _distance(atoms[residue, CA], atoms[other, CA]) < _REACH + radii[residue] + radii[other]:
            for atom in range(starts[other], starts[other + 1]):
                for axis in range(3):
                    near[axis, count] = points[axis, atom]
                near_kinds[count] = kinds[atom]
                count += 1
    return count


@kernel
def _find_cells(point: Floats, near: Floats, kinds: Ints, count: int, cells: Ints) -> None:
    """Apart from the look-ups, so that this loop vectorises."""
    x, y, z = point[0], point[1], point[2]
    for other in range(count):
        square = (near[0, other] - x) ** 2 + (near[1, other] - y) ** 2 + (near[2, other] - z) ** 2
        place = min(np.sqrt(square) * np.float32(1 / BIN_WIDTH), np.float32(BINS))
        cells[other] = kinds[other] + np.int32(place)


@kernel
def _sum_cells(row: Floats, cells: Ints, count: int) -> float:
    """In two sums, so that an addition need not wait for the one before it."""
    even = odd = np.float32(0)
    for half in range(count // 2):
        even += row[cells[2 * half]]
        odd += row[cells[2 * half + 1]]
    return float(even + odd + (row[cells[count - 1]] if count % 2 else 0))


@kernel
def _distance(a: Floats, b: Floats) -> float:
    return float(np.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2))
