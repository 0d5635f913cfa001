"""What the networks see of a model: each residue, and its nearest neighbours in its own frame."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from decoygui.amino_acids import CA, CB, HEAVY_ATOMS, C, N, O
from decoygui.arrays import Floats, Ints
from decoygui.geometry.vectors import Vector, cross, dot, unit
from decoygui.kernels import vector_kernel
from decoygui.residues import Residues

NEIGHBOURS = 20
NODE_FEATURES = 24
EDGE_FEATURES = 48
FEWEST_RESIDUES = 5
LETTERS = "".join(HEAVY_ATOMS)  # the twenty amino acids, then X

_CHAIN_GAP = 100  # how far apart in sequence two chains count as being


class Surroundings(NamedTuple):
    """The residues of one or more models, end to end. The names are the networks' inputs."""

    nodes: Floats  # (residues, NODE_FEATURES)
    edges: Floats  # (residues, NEIGHBOURS, EDGE_FEATURES)
    neighbours: Ints  # (residues, NEIGHBOURS) rows of these arrays
    letters: Ints  # (residues,) places in LETTERS

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(part.nodes) for part in parts)], dtype=np.int32)
        shifted = [
            part._replace(neighbours=part.neighbours + start)
            for part, start in zip(parts, starts, strict=False)
        ]
        return cls(*(np.concatenate(arrays) for arrays in zip(*shifted, strict=True)))


def sequence_codes(residues: Residues) -> tuple[Ints, Ints]:
    """Each residue's letter, and its place in the sequence."""
    letters = np.array([LETTERS.index(letter) for letter in residues.sequence], np.int32)
    new_chain = np.concatenate([[False], residues.chains[1:] != residues.chains[:-1]])
    return letters, (np.arange(len(letters)) + _CHAIN_GAP * np.cumsum(new_chain)).astype(np.int32)


def surroundings(atoms: Floats, letters: Ints, places: Ints) -> Surroundings:
    """`atoms` is (residues, 4 or more, 3). Only the C-alphas must be there.

    Side chains are not read, not even CB, since they would give the amino acid away.
    """
    count = len(atoms)
    nodes = np.zeros((count, NODE_FEATURES), np.float32)
    edges = np.zeros((count, NEIGHBOURS, EDGE_FEATURES), np.float32)
    neighbours = np.empty((count, NEIGHBOURS), np.int32)
    backbone = np.empty((count, CB + 1, 3), np.float32)
    backbone[:, :CB] = atoms[:, :CB]
    _describe(backbone, places, nodes, edges, neighbours)
    return Surroundings(nodes, edges, neighbours, letters)


@vector_kernel
def _between(backbone: Floats, i: int, a: int, j: int, b: int) -> Vector:
    start, end = backbone[i, a], backbone[j, b]
    return float(end[0] - start[0]), float(end[1] - start[1]), float(end[2] - start[2])


@vector_kernel
def _length(u: Vector) -> float:
    return float(np.sqrt(dot(u, u) + 1e-9))


@vector_kernel
def _dihedral(u: Vector, v: Vector, w: Vector) -> tuple[float, float]:
    """The cosine and sine of the twist about `v`."""
    first, second = unit(cross(u, v)), unit(cross(v, w))
    return dot(first, second), dot(cross(first, second), unit(v))


@vector_kernel
def _hat(value: float, centre: float, width: float) -> float:
    return max(0.0, 1 - abs(value - centre) / width)


@vector_kernel
def _complete(backbone: Floats, nodes: Floats) -> None:
    """Guess absent atoms from the C-alpha trace, and give every residue an ideal CB."""
    last = len(backbone) - 1
    for i in range(last + 1):
        if np.isnan(backbone[i, N, 0] + backbone[i, C, 0] + backbone[i, O, 0]):
            nodes[i, 0] = 1
            before, after = i - 1 if i else 1, i if i < last else i - 2
            back = unit(_between(backbone, before + 1, CA, before, CA))
            on = unit(_between(backbone, after, CA, after + 1, CA))
            for axis in range(3):
                backbone[i, N, axis] = backbone[i, CA, axis] + 1.46 * back[axis]
                backbone[i, C, axis] = backbone[i, O, axis] = (
                    backbone[i, CA, axis] + 1.52 * on[axis]
                )
        u, v = _between(backbone, i, N, i, CA), _between(backbone, i, CA, i, C)
        normal = cross(u, v)
        for axis in range(3):
            offset = 0.568 * u[axis] - 0.541 * v[axis] - 0.583 * normal[axis]
            backbone[i, CB, axis] = backbone[i, CA, axis] + offset


@vector_kernel
def _chain_shape(backbone: Floats, places: Ints, i: int, node: Floats) -> None:
    """Features 1 to 14: torsions, and the shape of the trace around a residue."""
    count = len(backbone)
    before = i > 0 and places[i] - places[i - 1] == 1
    after = i + 1 < count and places[i + 1] - places[i] == 1
    if not (before and after):
        node[1] = 1
        return
    u, v = _between(backbone, i - 1, CA, i, CA), _between(backbone, i, CA, i + 1, CA)
    node[2] = dot(unit(u), unit(v))
    node[3], node[4] = min(abs(_length(u) - 3.8), 2.0), min(abs(_length(v) - 3.8), 2.0)
    if i > 1:
        node[5], node[6] = _dihedral(_between(backbone, i - 2, CA, i - 1, CA), u, v)
    if i + 2 < count:
        node[7], node[8] = _dihedral(u, v, _between(backbone, i + 1, CA, i + 2, CA))
    if node[0] == 0:
        n_ca, ca_c = _between(backbone, i, N, i, CA), _between(backbone, i, CA, i, C)
        c_n = _between(backbone, i, C, i + 1, N)
        node[9], node[10] = _dihedral(_between(backbone, i - 1, C, i, N), n_ca, ca_c)
        node[11], node[12] = _dihedral(n_ca, ca_c, c_n)
        node[13], node[14] = _dihedral(ca_c, c_n, _between(backbone, i + 1, N, i + 1, CA))


@vector_kernel
def _burial(
    tips: Floats, i: int, frame: tuple[Vector, Vector, Vector], squares: Floats, node: Floats
) -> None:
    """Features 15 to 23, from all the CB atoms (3, residues). Leaves their squared distances."""
    zero, one = np.float32(0), np.float32(1)
    n0 = n1 = n2 = n3 = x = y = z = zero
    for j in range(len(squares)):
        dx, dy, dz = tips[0, j] - tips[0, i], tips[1, j] - tips[1, i], tips[2, j] - tips[2, i]
        square = squares[j] = dx * dx + dy * dy + dz * dz
        distance = np.sqrt(square)
        n0 += min(max(np.float32(8.5) - distance, zero), one)
        n1 += min(max(np.float32(11) - distance, zero), one)
        n3 += min(max(np.float32(18) - distance, zero), one)
        inside = min(max(np.float32(14) - distance, zero), one)
        n2, x, y, z = n2 + inside, x + inside * dx, y + inside * dy, z + inside * dz
    node[15], node[16], node[17], node[18] = n0 / 5 - 2, n1 / 9 - 2, n2 / 16 - 2, n3 / 30 - 2
    pull = float(x / n2), float(y / n2), float(z / n2)
    for axis in range(3):
        node[19 + axis] = dot(frame[axis], pull) / 2
    node[22], node[23] = _length(pull) / 2 - 1.5, np.log(min(len(squares), 500) / 150)


@vector_kernel
def _nearest(squares: Floats, i: int, nearest: Ints) -> None:
    """Nearest first. A chain that is too short fills up with the residue itself."""
    nearest[:] = i
    squares[i] = limit = np.float32(1e30)
    for step in range(2, 2 * len(squares)):
        j = i + (step // 2 if step % 2 else -(step // 2))  # outwards, so the limit soon tightens
        if 0 <= j < len(squares) and squares[j] < limit:
            slot = NEIGHBOURS - 1
            while slot and squares[nearest[slot - 1]] > squares[j]:
                nearest[slot] = nearest[slot - 1]
                slot -= 1
            nearest[slot] = j
            limit = squares[nearest[NEIGHBOURS - 1]]


@vector_kernel
def _pair(
    backbone: Floats, i: int, j: int, frame: tuple[Vector, Vector, Vector], edge: Floats
) -> None:
    """Features 0 to 35: where the neighbour is, which way it faces, and hydrogen bonds."""
    to_ca = _between(backbone, i, CA, j, CA)
    ca, cb = _length(to_ca), _length(_between(backbone, i, CB, j, CB))
    for atom in range(CB + 1):
        offset = to_ca if atom == CA else _between(backbone, j, CA, j, atom)
        scale = 0.2 * min(1.0, 15 / ca) if atom == CA else 1 / max(1.5, _length(offset))
        for axis in range(3):
            edge[3 * atom + axis] = scale * dot(frame[axis], offset)
    for k in range(8):
        edge[15 + k] = 2 * _hat(min(max(cb, 3.0), 11.4), 3.0 + 1.2 * k, 1.2)
    for k in range(6):
        edge[23 + k] = 2 * _hat(min(max(ca, 3.8), 11.3), 3.8 + 1.5 * k, 1.5)
    for k, (a, b) in enumerate(((N, O), (O, N))):
        reach = _length(_between(backbone, i, a, j, b))
        edge[29 + k], edge[31 + k] = 3 * _hat(reach, 2.9, 1.0), 2 * _hat(reach, 4.0, 1.2)
    side_i, side_j = _between(backbone, i, CA, i, CB), _between(backbone, j, CA, j, CB)
    edge[33], edge[34] = dot(unit(side_i), to_ca) / ca, -dot(unit(side_j), to_ca) / ca
    edge[35] = dot(unit(side_i), unit(side_j))


@vector_kernel
def _describe(
    backbone: Floats, places: Ints, nodes: Floats, edges: Floats, neighbours: Ints
) -> None:
    _complete(backbone, nodes)
    count = len(backbone)
    tips, squares = np.empty((3, count), np.float32), np.empty(count, np.float32)
    for i in range(count):
        for axis in range(3):
            tips[axis, i] = backbone[i, CB, axis]
    for i in range(count):
        along = unit(_between(backbone, i, N, i, C))
        normal = unit(cross(along, _between(backbone, i, N, i, CA)))
        frame = along, normal, cross(along, normal)
        _chain_shape(backbone, places, i, nodes[i])
        _burial(tips, i, frame, squares, nodes[i])
        _nearest(squares, i, neighbours[i])
        for k in range(min(NEIGHBOURS, count - 1)):
            j, edge = neighbours[i, k], edges[i, k]
            _pair(backbone, i, j, frame, edge)
            apart = places[j] - places[i]
            if abs(apart) <= 4:
                edge[36 + apart + (4 if apart < 0 else 3)] = 2
            edge[44], edge[45] = abs(apart) >= 12, np.log(min(abs(apart), 60)) / 2 - 1
            edge[46], edge[47] = np.sign(apart) * (abs(apart) < 12), max(nodes[i, 0], nodes[j, 0])
