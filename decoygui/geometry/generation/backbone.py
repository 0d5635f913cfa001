"""A backbone from its torsions, and the way back."""

import numpy as np

from decoygui.amino_acids import CA, CB, C, N, O
from decoygui.arrays import Floats
from decoygui.geometry.vectors import Vector
from decoygui.kernels import vector_kernel

PHI, PSI = range(2)  # omega comes third
BACKBONE_ATOMS = 5  # N, CA, C, O, CB

# The length and the angle that place C, the next N and the next CA (Engh and Huber, 1991).
_IDEAL_BONDS = np.array([[1.525, 1.329, 1.458], np.radians([111.2, 116.2, 121.7])]).T
_CARBONYL_LENGTH, _CARBONYL_ANGLE = 1.231, np.radians(120.8)

Frame = tuple[Vector, Vector, Vector]


def ideal_backbone(torsions: Floats) -> Floats:
    """(residues, 5, 3) N, CA, C, O and CB from (residues, 3) phi, psi and omega in radians."""
    backbone = np.empty((len(torsions), BACKBONE_ATOMS, 3))
    bonds = np.tile(_IDEAL_BONDS, (len(torsions), 1, 1))
    build(np.ascontiguousarray(torsions, np.float64), prepared(bonds), backbone)
    return backbone


def internal_coordinates(atoms: Floats) -> tuple[Floats, Floats]:
    """The torsions and bonds from which `build` gives back these N, CA and C atoms.

    A gap or the step to the next chain is just a long bond.
    """
    chain = atoms[:, : C + 1].reshape(-1, 3).astype(np.float64)
    steps = np.diff(chain, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    units = steps / lengths[:, None]
    angles = np.arccos(np.clip(-np.sum(units[:-1] * units[1:], axis=1), -1, 1))
    normals = np.cross(units[:-1], units[1:])
    sines = np.sum(np.cross(normals[:-1], normals[1:]) * units[1:-1], axis=1)
    dihedrals = np.arctan2(sines, np.sum(normals[:-1] * normals[1:], axis=1))
    torsions = np.concatenate([[np.pi], dihedrals, [np.pi, np.pi]]).reshape(-1, 3)
    bonds = np.concatenate([np.stack([lengths[1:], angles], axis=1), _IDEAL_BONDS[1:]])
    return torsions, prepared(bonds.reshape(-1, 3, 2))


def prepared(bonds: Floats) -> Floats:
    """(residues, 3, 3): each bond's length, with the cosine and sine of the turn before it."""
    lengths, angles = bonds[..., 0], bonds[..., 1]
    return np.stack([lengths, -np.cos(angles), np.sin(angles)], axis=-1)


@vector_kernel
def _mix(a: float, u: Vector, b: float, v: Vector) -> Vector:
    return a * u[0] + b * v[0], a * u[1] + b * v[1], a * u[2] + b * v[2]


@vector_kernel
def _turn(frame: Frame, cos_twist: float, sin_twist: float, cos: float, sin: float) -> Frame:
    """Twist a frame about its first axis, then bend that axis towards the second."""
    x, y, z = frame
    y, z = _mix(cos_twist, y, sin_twist, z), _mix(-sin_twist, y, cos_twist, z)
    return _mix(cos, x, sin, y), _mix(-sin, x, cos, y), z


@vector_kernel
def _put(backbone: Floats, residue: int, atom: int, point: Vector) -> None:
    for axis in range(3):
        backbone[residue, atom, axis] = point[axis]


@vector_kernel
def build(torsions: Floats, bonds: Floats, backbone: Floats) -> None:
    """Fill `backbone` (residues, 5, 3) by carrying a frame along the chain."""
    frame = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    n, point = (0.0, 0.0, 0.0), (1.458, 0.0, 0.0)
    for residue in range(len(torsions)):
        _put(backbone, residue, N, n)
        _put(backbone, residue, CA, point)
        for step in range(3):
            cos, sin = np.cos(torsions[residue, step]), np.sin(torsions[residue, step])
            if step == PSI:
                bend = -np.cos(_CARBONYL_ANGLE), np.sin(_CARBONYL_ANGLE)
                to_oxygen = _turn(frame, -cos, -sin, bend[0], bend[1])[0]
                _put(backbone, residue, C, point)
                _put(backbone, residue, O, _mix(1.0, point, _CARBONYL_LENGTH, to_oxygen))
            frame = _turn(frame, cos, sin, bonds[residue, step, 1], bonds[residue, step, 2])
            if step == PHI:  # CB completes the tetrahedron of an L amino acid
                in_plane = _mix(-0.53, frame[0], -0.77, frame[1])
                _put(
                    backbone,
                    residue,
                    CB,
                    _mix(1.0, point, 1.0, _mix(1.0, in_plane, -1.21, frame[2])),
                )
            n, point = point, _mix(1.0, point, bonds[residue, step, 0], frame[0])
