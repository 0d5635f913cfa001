"""Cartoons of structures as PNG, painted from the back to the front with no OpenGL."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from decoygui.arrays import Bools, Floats, Ints
from decoygui.geometry.cartoon import cartoon
from decoygui.geometry.overlay import overlay
from decoygui.pool import Pool
from decoygui.reports.figures import POOR_TO_GOOD, png_of
from decoygui.residues import Residues

_SIZE = 2.4, 2.0  # inches
_LIGHT = np.array([-0.3, 0.4, 0.87])
_FOG = 0.4
_MARGIN = 2.5  # angstroms around the C-alphas, for the ribbons
_OUTLINE_BEHIND = 2.5  # angstroms; what lies further behind an edge gets its outline drawn over it


def pictures(pool: Pool, rows: Ints, qualities: Sequence[Floats | None]) -> list[bytes]:
    """Each model laid on the first, and seen from that one's broad side.

    Residues take the colour of their quality, or run from blue to red where there is none.
    """
    masks = pool.mask[rows]
    laid = overlay(pool.ca[rows], masks, pool.ca[rows[0]], masks[0])
    offsets = laid[0, masks[0]] - laid[0, masks[0]].mean(axis=0)
    _, up, right = np.linalg.eigh(offsets.T @ offsets)[1].T
    seen = laid @ np.array([right, up, np.cross(right, up)]).T
    rainbow = colormaps["turbo"](np.linspace(0.08, 0.92, len(pool.residues)))
    return [
        _painted(pool.residues, ca, mask, rainbow if quality is None else POOR_TO_GOOD(quality))
        for ca, mask, quality in zip(seen, masks, qualities, strict=True)
    ]


def _painted(residues: Residues, ca: Floats, mask: Bools, colours: Floats) -> bytes:
    figure = Figure(_SIZE, 240)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    if not mask.any():
        return png_of(figure)
    steps, sides = (8, 12) if len(ca) <= 200 else (5, 8) if len(ca) <= 800 else (2, 4)
    mesh = cartoon(residues, ca, mask, steps, sides)
    corners = mesh.vertices[mesh.quads]
    facing = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])[:, 2] > 0
    corners, quads = corners[facing], mesh.quads[facing]
    depth = corners[:, :, 2].mean(axis=1)

    normals = mesh.normals[quads].sum(axis=1)
    light = (normals @ _LIGHT / (np.linalg.norm(normals, axis=1) + 1e-9)).clip(0, 1)[:, None]
    faces = colours[mesh.positions[quads[:, 0]], :3] * (0.62 + 0.38 * light)
    shades = np.concatenate([np.full_like(faces, 0.16), faces])
    fog = _FOG * ((depth.max() - depth) / (np.ptp(depth) + 1e-9)) ** 2
    shades += np.tile(fog, 2)[:, None] * (1 - shades)

    # Each face is painted twice: dark and swollen a little further back, and then as it is.
    order = np.argsort(np.concatenate([depth - _OUTLINE_BEHIND, depth]))
    polygons, paints = list(corners[order % len(depth), :, :2]), shades[order].clip(0, 1).tolist()
    widths = np.where(order < len(depth), 0.9, 0.25)
    axes.add_collection(
        PolyCollection(polygons, fc=paints, ec=paints, lw=widths, joinstyle="round"), autolim=False
    )
    points = ca[mask, :2]
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    half = np.max((np.ptp(points, axis=0) / 2 + _MARGIN) / _SIZE) * np.array(_SIZE)
    axes.set(xlim=centre[0] + [-half[0], half[0]], ylim=centre[1] + [-half[1], half[1]])
    return png_of(figure)
