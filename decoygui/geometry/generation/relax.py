"""Pulling a perturbed chain back to a compact, clash-free one, by L-BFGS on its torsions.

SciPy's L-BFGS would hold the GIL and cost more per step than the energy does.
"""

from typing import NamedTuple

import numpy as np

from decoygui.amino_acids import CA
from decoygui.arrays import Floats
from decoygui.geometry.generation.backbone import build
from decoygui.geometry.generation.forces import clash_energy, guide_energy, size_energy, to_torques
from decoygui.kernels import vector_kernel

_MEMORY = 6
_LONGEST_STEP = 0.5  # radians
_TETHER = 2.0  # holds torsions near where they began


class Landscape(NamedTuple):
    bonds: Floats  # as `build` takes them
    radii: Floats  # (residues, 5)
    freedom: Floats  # (residues,) how readily its torsions move
    radius: float  # of gyration
    guide: Floats  # (3, residues) float32 C-alphas, whose contacts are followed
    hold: Floats  # (residues,) float32: how firmly
    guide_weight: float
    clash_weight: float


@vector_kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@vector_kernel
def _add(target: Floats, factor: float, values: Floats) -> None:
    for k in range(len(target)):
        target[k] += factor * values[k]


@vector_kernel
def _evaluate(
    land: Landscape, start: Floats, moves: Floats, torsions: Floats, backbone: Floats, slope: Floats
) -> tuple[float, float]:
    """The energy and the worst overlap after `moves` (2 * residues) from `start`."""
    count = len(start)
    for k in range(2 * count):
        torsions[k // 2, k % 2] = start[k // 2, k % 2] + land.freedom[k // 2] * moves[k]
    build(torsions, land.bonds, backbone)
    ca = np.empty((3, count), np.float32)
    for i in range(count):
        for axis in range(3):
            ca[axis, i] = backbone[i, CA, axis]
    gradient = np.zeros(backbone.shape)
    energy, overlap = clash_energy(backbone, land.radii, land.clash_weight, gradient)
    energy += size_energy(ca, land.radius, gradient)
    if land.guide_weight > 0:
        energy += guide_energy(ca, land.guide, land.hold, land.guide_weight, gradient)
    to_torques(backbone, gradient, slope)
    for k in range(2 * count):
        slope[k] = slope[k] * land.freedom[k // 2] + _TETHER * moves[k]
    return energy + 0.5 * _TETHER * _dot(moves, moves), overlap


@vector_kernel
def _direction(slope: Floats, steps: Floats, changes: Floats, stored: int) -> Floats:
    """The two-loop recursion (Nocedal and Wright, algorithm 7.4), with a cap on its length."""
    direction = -slope
    factors = np.zeros(_MEMORY)
    oldest = max(0, stored - _MEMORY)
    for age in range(stored - 1, oldest - 1, -1):
        k = age % _MEMORY
        factors[k] = _dot(steps[k], direction) / _dot(steps[k], changes[k])
        _add(direction, -factors[k], changes[k])
    k = (stored - 1) % _MEMORY
    first = 0.2 / (np.sqrt(_dot(slope, slope)) + 1e-9)
    direction *= _dot(steps[k], changes[k]) / _dot(changes[k], changes[k]) if stored else first
    for age in range(oldest, stored):
        k = age % _MEMORY
        correction = _dot(changes[k], direction) / _dot(steps[k], changes[k])
        _add(direction, factors[k] - correction, steps[k])
    direction *= _LONGEST_STEP / max(_LONGEST_STEP, np.abs(direction).max())
    return direction


@vector_kernel
def relax(land: Landscape, torsions: Floats, backbone: Floats, tries: int, enough: float) -> float:
    """Move `torsions` downhill, leave their atoms in `backbone`, and return the worst overlap.

    It ends after `tries` evaluations of the energy, or once the overlap is under `enough`.
    """
    start, size = torsions.copy(), 2 * len(torsions)
    moves, slope, new_slope = np.zeros(size), np.zeros(size), np.zeros(size)
    steps, changes = np.zeros((_MEMORY, size)), np.zeros((_MEMORY, size))
    energy, overlap = _evaluate(land, start, moves, torsions, backbone, slope)
    stored = 0
    step = _direction(slope, steps, changes, stored)
    for _ in range(tries):
        if overlap < enough:
            break
        _add(moves, 1.0, step)
        new_energy, overlap = _evaluate(land, start, moves, torsions, backbone, new_slope)
        if new_energy > energy:
            _add(moves, -1.0, step)
            step *= 0.3
            continue
        if _dot(step, new_slope) > _dot(step, slope):
            for k in range(size):
                steps[stored % _MEMORY, k] = step[k]
                changes[stored % _MEMORY, k] = new_slope[k] - slope[k]
            stored += 1
        energy, slope, new_slope = new_energy, new_slope, slope
        step = _direction(slope, steps, changes, stored)
    return overlap
