"""The energy that keeps a generated chain compact, clash-free and near its guide.

Each term adds its gradient by atom positions to `gradient` (residues, 5, 3). C-alphas are passed
as (3, residues), so that the inner loops vectorise.
"""

import numpy as np

from decoygui.amino_acids import CA, CB, C, N, O
from decoygui.arrays import Floats
from decoygui.geometry.generation.backbone import BACKBONE_ATOMS, PHI, PSI
from decoygui.kernels import vector_kernel

RADII = np.array([1.35, 2.05, 1.65, 1.3, 1.9])  # of N, CA, C, O, CB; N and O can hydrogen-bond

_REACH = 3.7  # no atom's surface is further than this from its own C-alpha
_CONTACT = 14.0  # the guide holds pairs of C-alphas that are closer than this


@vector_kernel
def guide_energy(ca: Floats, guide: Floats, hold: Floats, weight: float, gradient: Floats) -> float:
    """A Huber loss on the guide's contact distances. `hold` weighs each residue."""
    zero, half, one = np.float32(0), np.float32(0.5), np.float32(1)
    total = 0.0
    for i in range(ca.shape[1]):
        energy = gx = gy = gz = zero
        for j in range(ca.shape[1]):
            dx, dy, dz = ca[0, i] - ca[0, j], ca[1, i] - ca[1, j], ca[2, i] - ca[2, j]
            ux, uy = guide[0, i] - guide[0, j], guide[1, i] - guide[1, j]
            uz = guide[2, i] - guide[2, j]
            distance = np.sqrt(dx * dx + dy * dy + dz * dz) + np.float32(1e-4)
            wanted = np.sqrt(ux * ux + uy * uy + uz * uz)
            held = hold[j] if wanted < np.float32(_CONTACT) else zero
            slope = min(max(distance - wanted, -one), one)
            energy += held * slope * (distance - wanted - half * slope)
            force = held * slope / distance
            gx, gy, gz = gx + force * dx, gy + force * dy, gz + force * dz
        total += 0.5 * weight * hold[i] * energy
        for axis, along in enumerate((gx, gy, gz)):
            gradient[i, CA, axis] += weight * hold[i] * along
    return total


@vector_kernel
def size_energy(ca: Floats, radius: float, gradient: Floats) -> float:
    """The cost of a radius of gyration beyond `radius`."""
    count = ca.shape[1]
    centre = np.zeros(3)
    squares = 0.0
    for axis in range(3):
        for i in range(count):
            centre[axis] += ca[axis, i] / count
        for i in range(count):
            squares += (ca[axis, i] - centre[axis]) ** 2
    gyration = np.sqrt(squares / count)
    excess = 0.2 * max(gyration - radius, 0.0)
    for axis in range(3):
        for i in range(count):
            gradient[i, CA, axis] += excess * (ca[axis, i] - centre[axis]) / gyration
    return float(2.5 * count * excess**2)


@vector_kernel
def _squared_distance(backbone: Floats, i: int, a: int, j: int, b: int) -> float:
    total = 0.0
    for axis in range(3):
        total += (backbone[i, a, axis] - backbone[j, b, axis]) ** 2
    return total


@vector_kernel
def clash_energy(
    backbone: Floats, radii: Floats, weight: float, gradient: Floats
) -> tuple[float, float]:
    """The cost of overlapping atoms, and the worst overlap in angstroms."""
    energy = worst = 0.0
    for i in range(len(backbone)):
        for j in range(i - 1):
            if _squared_distance(backbone, i, CA, j, CA) > (2 * _REACH) ** 2:
                continue
            for a in range(BACKBONE_ATOMS):
                if _squared_distance(backbone, i, a, j, CA) > (radii[i, a] + _REACH) ** 2:
                    continue
                for b in range(BACKBONE_ATOMS):
                    squared = _squared_distance(backbone, i, a, j, b)
                    if squared < (radii[i, a] + radii[j, b]) ** 2:
                        distance = np.sqrt(squared) + 1e-6
                        overlap = radii[i, a] + radii[j, b] - distance
                        energy += 0.5 * weight * overlap**2
                        worst = max(worst, overlap)
                        for axis in range(3):
                            along = (backbone[i, a, axis] - backbone[j, b, axis]) / distance
                            gradient[i, a, axis] -= weight * overlap * along
                            gradient[j, b, axis] += weight * overlap * along
    return energy, worst


@vector_kernel
def to_torques(backbone: Floats, gradient: Floats, torques: Floats) -> None:
    """The gradient by phi and psi: the torque, about each bond, on all the atoms beyond it."""
    fx = fy = fz = tx = ty = tz = 0.0
    for i in range(len(backbone) - 1, -1, -1):
        for atom in (O, C, CB, CA, N):
            x, y, z = backbone[i, atom, 0], backbone[i, atom, 1], backbone[i, atom, 2]
            gx, gy, gz = gradient[i, atom, 0], gradient[i, atom, 1], gradient[i, atom, 2]
            fx, fy, fz = fx + gx, fy + gy, fz + gz
            tx, ty, tz = tx + y * gz - z * gy, ty + z * gx - x * gz, tz + x * gy - y * gx
            if atom in (C, CA):
                ux, uy = x - backbone[i, atom - 1, 0], y - backbone[i, atom - 1, 1]
                uz = z - backbone[i, atom - 1, 2]
                about = ux * (tx - y * fz + z * fy) + uy * (ty - z * fx + x * fz)
                about += uz * (tz - x * fy + y * fx)
                length = np.sqrt(ux * ux + uy * uy + uz * uz)
                torques[2 * i + (PSI if atom == C else PHI)] = about / length
