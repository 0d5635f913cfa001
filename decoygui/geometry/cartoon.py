"""The surface of a cartoon: ribbons for helices, arrows for strands and tubes for loops."""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.geometry.secondary_structure import Secondary, bonded, secondary_structure, stretches
from decoygui.residues import Residues

# By kind of residue: half the width and half the thickness in angstroms, and how square it is.
_SECTIONS = np.array([(0.3, 0.3, 0.0), (1.3, 0.27, 0.0), (1.0, 0.24, 1.0)])
_ARROW_HALF_WIDTH = 1.75
_OVERHANG = 0.15  # in residues, past each end, which also gives a lone residue a body
_ABRUPT = 1e-3  # in residues
_TIE_BREAK = np.array([1e-4, 2e-4, 3e-4])  # gives a straight stretch a side to lie on

# By kind of residue: how far it moves towards its neighbours, which irons out a strand's pleat.
_IRONING = np.array([0.12, 0.0, 0.5])
# By kind of residue: the weights of the chords over one and two residues in its tangent. Those of
# a helix make the cubic between two residues follow a circular arc of 100 degrees.
_CHORD_WEIGHTS = np.array([(0.7, -0.1), (0.88, -0.19), (0.5, 0.0)])


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats  # (vertices, 3) float32 angstroms
    normals: Floats  # (vertices, 3) float32 unit vectors
    positions: Ints  # (vertices,) the residue that each belongs to
    quads: Ints  # (faces, 4) vertices, anticlockwise as seen from outside


def cartoon(residues: Residues, ca: Floats, mask: Bools, steps: int = 6, sides: int = 8) -> Mesh:
    """The cartoon of one model's (residues, 3) C-alphas. Gaps and chain breaks are left open.

    It has `steps` cross-sections for each residue, with `sides` corners each (a multiple of 4).
    """
    kinds = secondary_structure(residues, ca, mask)
    pieces = np.split(np.arange(len(ca)), np.flatnonzero(~bonded(residues, ca, mask)) + 1)
    nothing = np.empty((0, 3)), np.empty((0, 3)), np.empty((0, 2, 3)), np.empty(0, int)
    parts: list[tuple[Floats, Floats, Floats, Ints]] = [nothing]
    for piece in pieces:
        if mask[piece[0]]:
            places, sections = _sections(kinds[piece], steps)
            owners = piece[np.rint(places).astype(int)]
            parts.append((sections, *_path(ca[piece], kinds[piece], places), owners))
    sections, centres, axes, positions = map(np.concatenate, zip(*parts, strict=True))
    outlines, outward = _outlines(sections, sides)
    vertices, normals = centres[:, None] + outlines @ axes, outward @ axes

    last_of_piece = np.cumsum([len(part[0]) for part in parts])[1:] - 1
    rings = np.delete(np.arange(len(centres)), last_of_piece)[:, None, None] * sides
    corner = np.arange(sides)
    beside = np.roll(corner, -1)
    quads = rings + np.stack([corner, beside, beside + sides, corner + sides], axis=1)
    return Mesh(
        vertices.reshape(-1, 3).astype(np.float32),
        normals.reshape(-1, 3).astype(np.float32),
        np.repeat(positions, sides),
        quads.reshape(-1, 4),
    )


def _sections(kinds: Ints, steps: int) -> tuple[Floats, Floats]:
    """Where along an unbroken piece its cross-sections lie, in residues, and (those, 3) shapes."""
    last = len(kinds) - 1
    loop, _, strand = _SECTIONS
    knots = dict(zip(np.arange(len(kinds), dtype=float).tolist(), _SECTIONS[kinds], strict=True))
    for start, end in stretches(kinds == Secondary.STRAND).tolist():
        knots[start - 0.5 - _ABRUPT], knots[start - 0.5] = loop, strand
        barb, tip = end - 1.5, end - 0.2
        del knots[end - 1]
        knots[barb - _ABRUPT] = strand
        knots[barb] = np.array([_ARROW_HALF_WIDTH, *strand[1:]])
        knots[tip] = loop
    for edge, outwards, kind in [(-_OVERHANG, -1, kinds[0]), (last + _OVERHANG, 1, kinds[-1])]:
        knots[edge], knots[edge + outwards * 0.04] = _SECTIONS[kind], np.full(3, 1e-3)
    known = sorted(knots)
    shapes = np.array([knots[place] for place in known])
    places = np.union1d(np.arange(last * steps) / steps, known)
    return places, np.stack([np.interp(places, known, each) for each in shapes.T], axis=1)


def _path(ca: Floats, kinds: Ints, places: Floats) -> tuple[Floats, Floats]:
    """A smooth curve through a piece: (places, 3) points, and (places, 2, 3) across and up."""
    wide = _extended(ca)
    across = _unit(np.cross(ca - wide[1:-3], wide[3:-1] - ca) + _TIE_BREAK)
    # The bend changes sides at every residue of a strand, which must not twist the ribbon.
    across[1:] *= np.cumprod(np.copysign(1, np.sum(across[1:] * across[:-1], axis=1)))[:, None]
    across[1:-1] += (across[2:] + across[:-2]) / 2

    points = ca + _IRONING[kinds, None] * ((wide[1:-3] + wide[3:-1]) / 2 - ca)
    wide = _extended(points)
    near, far = _CHORD_WEIGHTS[kinds].T[..., None]
    slopes = near * (wide[3:-1] - wide[1:-3]) + far * (wide[4:] - wide[:-4])

    inside = np.clip(places, 0, len(ca) - 1)
    i = inside.astype(int)
    j = np.minimum(i + 1, len(ca) - 1)
    t = (inside - i)[:, None]
    chord = points[j] - points[i]
    square, cube = 3 * chord - 2 * slopes[i] - slopes[j], slopes[i] + slopes[j] - 2 * chord
    centres = points[i] + t * (slopes[i] + t * (square + t * cube))  # cubic Hermite
    centres += (places - inside)[:, None] * slopes[i]
    forward = _unit(slopes[i] + t * (2 * square + 3 * t * cube))
    up = _unit(np.cross(forward, (1 - t) * across[i] + t * across[j]))
    return centres, np.stack([np.cross(up, forward), up], axis=1)


def _outlines(sections: Floats, sides: int) -> tuple[Floats, Floats]:
    """(sections, sides, 2) corners and their normals, between an ellipse and a rectangle."""
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    # Several corners meet at each corner of the rectangle, and keep their own sides' normals.
    flat = np.sign(circle) * (np.abs(circle) > 0.7)
    size, square = sections[:, None, :2], sections[:, None, 2:]
    corners = size * ((1 - square) * circle + square * np.sign(circle))
    return corners, _unit((1 - square) * _unit(circle / size) + square * flat)


def _extended(points: Floats) -> Floats:
    """With two more points at each end, straight on."""
    first, last = np.diff(points, axis=0)[[0, -1]] if len(points) > 1 else np.full((2, 3), 2.0)
    before, after = points[0] - np.outer([2, 1], first), points[-1] + np.outer([1, 2], last)
    return np.concatenate([before, points, after])


def _unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-9)[..., None])
