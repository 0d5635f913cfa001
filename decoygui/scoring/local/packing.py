"""How each residue's atoms pack against its neighbours', where a model has side chains."""

from functools import cache
from pathlib import Path

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS, CB
from decoygui.arrays import Floats, Ints
from decoygui.io.saved import read_saved
from decoygui.kernels import vector_kernel
from decoygui.scoring.local.surroundings import LETTERS
from decoygui.scoring.potentials.atom_pairs import LEAST_ATOMS, TYPES, atom_types, share_of_atoms

ODDS = Path(__file__).parents[2] / "resources" / "packing.odds"
PACKING = (
    "side_chains",  # 1 if the model has them
    "near_pairs",  # log-odds of the atom pairs, with residues that are near in the sequence
    "far_pairs",
    "clashes",
    "oily_contacts",  # between the carbon and sulphur atoms of side chains
    "polar_bonds",  # hydrogen bonds and salt bridges that a side chain makes
    "lone_polar",  # buried polar atoms that have no such bond
    "crowding",
)
PACKING_FEATURES = len(PACKING)
FAR = 5  # residues this far apart in the sequence have odds of their own
BINS = 14  # of half an angstrom

_TYPES = atom_types(LETTERS)
_POLAR = np.array([atom[0] in "NO" for _, atom in TYPES], np.int64)


def packing(atoms: Floats, letters: Ints, places: Ints, neighbours: Ints) -> Floats:
    """(residues, PACKING_FEATURES), and all zero for a model without side chains."""
    return visit(atoms, letters, places, neighbours, _shipped_odds(), counting=False)


def blank_table() -> Floats:
    """(near or far in the sequence, TYPES, TYPES, BINS)."""
    return np.zeros((2, len(TYPES), len(TYPES), BINS), np.float32)


def visit(
    atoms: Floats, letters: Ints, places: Ints, neighbours: Ints, table: Floats, counting: bool
) -> Floats:
    """Either count the pairs of atoms into the table, or read their log-odds from it."""
    found = np.zeros((len(atoms), PACKING_FEATURES), np.float32)
    types = _TYPES[letters]
    if atoms.shape[1] == ATOM_SLOTS and share_of_atoms(atoms, types) >= LEAST_ATOMS:
        atoms = np.ascontiguousarray(atoms, np.float32)
        types[np.isnan(atoms[:, :, 0])] = -1
        _visit(atoms, types, places, neighbours, table, counting, found)
    return found


@cache
def _shipped_odds() -> Floats:
    return read_saved(ODDS, "table of odds").arrays["tenths"].astype(np.float32) / 10


@vector_kernel
def _visit(
    atoms: Floats,
    types: Ints,
    places: Ints,
    neighbours: Ints,
    table: Floats,
    counting: bool,
    found: Floats,
) -> None:
    room = neighbours.shape[1] * ATOM_SLOTS
    points, squares = np.empty((3, room), np.float32), np.empty(room, np.float32)
    others, close = np.empty((room, 3), np.int32), np.empty(room, np.int32)
    for i in range(len(atoms)):
        count = _gather(atoms, types, places, i, neighbours[i], points, others)
        found[i, 0] = 1
        for slot in range(ATOM_SLOTS):
            own = types[i, slot]
            if own < 0:
                continue
            bonds = crowd = 0
            for at in close[: _within_reach(atoms[i, slot], points, count, squares, close)]:
                other, other_slot, apart = others[at, 0], others[at, 1], others[at, 2]
                distance, far = np.sqrt(squares[at]), 1 if apart >= FAR else 0
                odds, step = table[far, own, other], min(int(2 * distance), BINS - 1)
                if counting:
                    odds[step] += 1
                found[i, 1 + far] += odds[step] / 10
                polar = _POLAR[own] * _POLAR[other]
                oily = (min(slot, other_slot) >= CB) * (1 - _POLAR[own]) * (1 - _POLAR[other])
                bond = polar * (abs(distance - 2.9) < 0.45) * (apart > 1)
                found[i, 3] += (apart > 1) * max(3.2 - 0.7 * polar - distance, 0.0)
                found[i, 4] += far * oily * (distance < 4.8) / 8
                found[i, 5] += bond * (max(slot, other_slot) >= CB)
                bonds += bond
                crowd += distance < 6
            found[i, 6] += _POLAR[own] * (bonds == 0) * max(crowd - 25, 0) / 15
            found[i, 7] += (slot >= CB) * (crowd - 22) / 40
        found[i, 3] = min(found[i, 3], 2.0)


@vector_kernel
def _gather(
    atoms: Floats, types: Ints, places: Ints, i: int, neighbours: Ints, points: Floats, others: Ints
) -> int:
    """Each atom of the neighbours: its point, and its type, slot and distance in the sequence."""
    count = 0
    for j in neighbours:
        for slot in range(ATOM_SLOTS):
            if j != i and types[j, slot] >= 0:
                for axis in range(3):
                    points[axis, count] = atoms[j, slot, axis]
                others[count, 0], others[count, 1] = types[j, slot], slot
                others[count, 2] = abs(places[j] - places[i])
                count += 1
    return count


@vector_kernel
def _within_reach(atom: Floats, points: Floats, count: int, squares: Floats, close: Ints) -> int:
    x, y, z = atom[0], atom[1], atom[2]
    for at in range(count):
        squares[at] = (points[0, at] - x) ** 2 + (points[1, at] - y) ** 2 + (points[2, at] - z) ** 2
    found = 0
    for at in range(count):
        close[found] = at
        found += squares[at] < (BINS / 2) ** 2
    return found
