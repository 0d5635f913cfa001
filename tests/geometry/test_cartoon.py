import numpy as np
import pytest

from decoygui.geometry.cartoon import cartoon
from decoygui.residues import Residues
from tests.pools import random_chain
from tests.ubiquitin import ubiquitin


def mesh_of(ca, mask=None, **detail):
    mask = np.ones(len(ca), bool) if mask is None else mask
    return cartoon(Residues.single_chain("A" * len(ca)), ca, mask, **detail)


def widths(mesh, position):
    """Of the cross-sections of one residue, in order."""
    rings = mesh.vertices[mesh.positions == position].reshape(-1, 8, 1, 3)
    return np.linalg.norm(rings - rings.swapaxes(1, 2), axis=3).max(axis=(1, 2))


def test_the_surface_follows_the_chain():
    mesh = mesh_of(ubiquitin())
    assert set(mesh.positions) == set(range(76))
    assert np.linalg.norm(mesh.vertices - ubiquitin()[mesh.positions], axis=1).max() < 3.5


def test_helices_are_ribbons_and_loops_are_thin():
    mesh = mesh_of(ubiquitin())
    assert widths(mesh, 27).min() > 2
    assert widths(mesh, 52).max() < 0.7


def test_a_strand_ends_in_an_arrow_that_points_to_the_c_terminus():
    mesh = mesh_of(ubiquitin())
    along = np.concatenate([widths(mesh, position) for position in range(2, 9)])
    barb = along.argmax()
    assert along[barb] > 1.5 * along[barb - 1]
    assert (np.diff(along[barb:]) < 1e-3).all()


def test_a_helix_is_round_between_its_residues():
    turn = np.radians(100) * np.arange(20)
    helix = np.stack([2.3 * np.cos(turn), 2.3 * np.sin(turn), 1.5 * np.arange(20)], axis=1)
    mesh = mesh_of(helix)
    centres = mesh.vertices[np.abs(mesh.positions - 10) < 5].reshape(-1, 8, 3).mean(axis=1)
    assert np.hypot(centres[:, 0], centres[:, 1]) == pytest.approx(2.3, abs=0.03)


@pytest.mark.parametrize("sides", [4, 8])
def test_faces_and_normals_point_outwards(sides):
    mesh = mesh_of(ubiquitin(), sides=sides)
    corners = mesh.vertices[mesh.quads]
    areas = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    assert np.sum(areas * corners.mean(axis=1)) > 0  # the volume, by the divergence theorem
    assert np.mean(np.sum(areas * mesh.normals[mesh.quads].sum(axis=1), axis=1) < -1e-4) < 0.03


def test_gaps_are_left_open():
    mask = np.ones(76, bool)
    mask[[40, 41, 43]] = False
    mesh = mesh_of(ubiquitin() * mask[:, None], mask)
    assert set(mesh.positions) == set(np.flatnonzero(mask))
    assert np.ptp(mesh.positions[mesh.quads], axis=1).max() == 1


@pytest.mark.parametrize(
    "ca",
    [np.zeros((1, 3)), np.zeros((9, 3)), np.outer(np.arange(9), [3.8, 0, 0]), random_chain(300)],
    ids=["one residue", "collapsed", "straight", "random"],
)
def test_odd_chains_give_finite_meshes(ca):
    mesh = mesh_of(ca)
    assert len(mesh.quads)
    assert np.isfinite(mesh.vertices).all() and np.isfinite(mesh.normals).all()


def test_a_model_with_no_residues_has_no_surface():
    assert mesh_of(ubiquitin(), np.zeros(76, bool)).quads.shape == (0, 4)
