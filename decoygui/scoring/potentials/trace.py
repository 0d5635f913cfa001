"""What can be counted in a trace of C-alphas: contacts, backbone pairing, local shape, burial.

A residue between two neighbours has three axes: along the chain, away from both neighbours (where
its side chain points), and across both (where its hydrogen bonds go).
"""

import math

import numpy as np

from decoygui.amino_acids import HEAVY_ATOMS
from decoygui.arrays import Bools, Floats, Ints
from decoygui.geometry.vectors import Vector, cross, dot, unit
from decoygui.kernels import kernel

LETTERS = "".join(letter for letter in HEAVY_ATOMS if letter != "X")
TERMS = {
    # two amino acids, the cosine of each side chain to the other residue, the distance in angstroms
    "contact": (20, 20, 3, 3, 15),
    # 3, 4 or more residues apart; half angstroms; each cross axis to the line between; direction
    "pairing": (3, 14, 4, 4, 4),
    # second or third of four residues, its amino acid, the angle there, and the four's torsion
    "shape": (2, 20, 12, 24),
    # an amino acid, and the residues within 12 angstroms on its side chain's side, in twos
    "burial": (20, 20),
}
STARTS = np.cumsum([0, *(math.prod(shape) for shape in TERMS.values())])
_CONTACT, _PAIRING, _SHAPE, _BURIAL = STARTS[:-1].tolist()
_ALONG, _OUT, _ACROSS = range(3)
_SHORTEST, _LONGEST = 2.5, 4.5  # angstroms between bonded C-alphas, with room for rough models


def residue_types(sequence: str) -> Ints:
    """Places in LETTERS, or -1."""
    return np.array([LETTERS.find(letter) for letter in sequence], np.int32)


def split_terms(cells: Floats) -> dict[str, Floats]:
    parts = np.split(cells, STARTS[1:-1])
    return {
        name: part.reshape(shape) for (name, shape), part in zip(TERMS.items(), parts, strict=True)
    }


def bonded_share(ca: Floats) -> float:
    """Of the steps from a C-alpha to the next, the share that could be a peptide bond's."""
    steps = np.square(ca[1:] - ca[:-1]).sum(axis=1)
    bonded = (steps > _SHORTEST**2) & (steps < _LONGEST**2)
    return float(bonded.sum() / max(np.isfinite(steps).sum(), 1))


def count_trace(ca: Floats, types: Ints, cells: Floats) -> None:
    """Add what (residues, 3) C-alphas show to a flat float64 table of TERMS. NaN is absent."""
    _visit(np.ascontiguousarray(ca, np.float64), types, cells, True)


def trace_energy(ca: Floats, types: Ints, cells: Floats) -> float:
    """The sum of the cells that `count_trace` would add to."""
    return _visit(np.ascontiguousarray(ca, np.float64), types, cells, False)


@kernel
def _visit(ca: Floats, types: Ints, cells: Floats, counting: bool) -> float:
    axes, known = _axes(ca, types)
    covering = np.zeros(len(ca), np.int64)
    total = 0.0
    for i in range(len(ca)):
        if not known[i]:
            continue
        for j in range(i + 3, len(ca)):
            line = _between(ca, i, j)
            square = dot(line, line)
            if not known[j] or square >= 15**2:
                continue
            distance = math.sqrt(square) + 1e-6
            facing_i = dot(_axis(axes, i, _OUT), line) / distance
            facing_j = -dot(_axis(axes, j, _OUT), line) / distance
            covering[i] += distance < 12 and facing_i > 0
            covering[j] += distance < 12 and facing_j > 0
            if j - i > 4:
                cell = (types[i] * 20 + types[j]) * 3 + _bin(facing_i, -1, 1, 3)
                cell = (cell * 3 + _bin(facing_j, -1, 1, 3)) * 15 + _bin(distance, 0, 15, 15)
                total += _tally(cells, _CONTACT + cell, counting)
            if distance < 7:
                cell = min(j - i - 3, 2) * 14 + _bin(distance, 0, 7, 14)
                for end in (i, j):
                    cosine = dot(_axis(axes, end, _ACROSS), line) / distance
                    cell = cell * 4 + _bin(abs(cosine), 0, 1, 4)
                cosine = dot(_axis(axes, i, _ALONG), _axis(axes, j, _ALONG))
                total += _tally(cells, _PAIRING + cell * 4 + _bin(cosine, -1, 1, 4), counting)
        # Every pair that holds i has been seen by now.
        total += _tally(cells, _BURIAL + types[i] * 20 + min(covering[i] // 2, 19), counting)
        if known[i + 1]:
            torsion = _bin(_torsion(ca, axes, i), -math.pi, math.pi, 24)
            for place in range(2):
                at = i + place
                back, on = _between(ca, at, at - 1), _between(ca, at, at + 1)
                angle = _bin(dot(unit(back), unit(on)), -1, 0.5, 12)
                cell = ((place * 20 + types[at]) * 12 + angle) * 24 + torsion
                total += _tally(cells, _SHAPE + cell, counting)
    return total


@kernel
def _axes(ca: Floats, types: Ints) -> tuple[Floats, Bools]:
    """(residues, 3 axes, 3), and which residues have them: not those at an end or a break."""
    axes, known = np.zeros((len(ca), 3, 3)), np.zeros(len(ca), np.bool_)
    for i in range(1, len(ca) - 1):
        back, on = _between(ca, i - 1, i), _between(ca, i, i + 1)
        known[i] = _is_bond(back) and _is_bond(on) and types[i] >= 0
        along, across = unit(_between(ca, i - 1, i + 1)), unit(cross(back, on))
        out = cross(along, across)
        for k in range(3):
            axes[i, _ALONG, k], axes[i, _OUT, k], axes[i, _ACROSS, k] = along[k], out[k], across[k]
    return axes, known


@kernel
def _is_bond(step: Vector) -> bool:
    return _SHORTEST**2 < dot(step, step) < _LONGEST**2


@kernel
def _torsion(ca: Floats, axes: Floats, i: int) -> float:
    """Of the four residues from i - 1. Its sign tells a model from its mirror image."""
    first, second = _axis(axes, i, _ACROSS), _axis(axes, i + 1, _ACROSS)
    sine = dot(cross(first, second), unit(_between(ca, i, i + 1)))
    return math.atan2(sine, dot(first, second))


@kernel
def _tally(cells: Floats, cell: int, counting: bool) -> float:
    if counting:
        cells[cell] += 1
    return float(cells[cell])


@kernel
def _bin(value: float, low: float, high: float, count: int) -> int:
    return min(max(int((value - low) / (high - low) * count), 0), count - 1)


@kernel
def _axis(axes: Floats, i: int, which: int) -> Vector:
    return axes[i, which, 0], axes[i, which, 1], axes[i, which, 2]


@kernel
def _between(ca: Floats, i: int, j: int) -> Vector:
    return ca[j, 0] - ca[i, 0], ca[j, 1] - ca[i, 1], ca[j, 2] - ca[i, 2]
