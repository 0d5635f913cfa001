"""Small inputs for projects, and what it means for a project to give them back."""

from dataclasses import replace

import numpy as np

from decoygui.columns import Better, Column, Role
from decoygui.io.loading import read_structure
from decoygui.io.pdb_writing import write_pdb
from decoygui.jobs.job import Job
from decoygui.workflows.load import load_all
from tests.ubiquitin import PATH as NATIVE


def write_decoys(folder, numbers=range(24), length=20):
    """All heavy atoms of the start of ubiquitin. The names sort by number."""
    residues, atoms = read_structure(NATIVE)
    residues, atoms = residues.take(np.arange(length)), atoms[:length]
    for number in numbers:
        noise = np.random.default_rng(number).normal(size=(length, 1, 3)) * (number + 1) / 10
        write_pdb(folder / f"model_{number:02}.pdb", residues, (atoms + noise)[None])
    return folder


def in_row_order(pool):
    """Ranked, with the first row the best."""
    rows = np.arange(len(pool))
    return pool.with_columns(
        Column("rank", rows + 1, Role.DETAIL, Better.LOWER),
        Column("score", 1 / (rows + 1), Role.SCORE, Better.HIGHER, origin="The score by rows."),
    )


def with_marks(pool, flags=None, notes=None):
    for name, marks in (("flag", flags or {}), ("note", notes or {})):
        values = np.array([marks.get(row, "") for row in range(len(pool))], object)
        pool = pool.with_columns(Column(name, values, Role.DETAIL))
    return pool


def marked_project(folder, **options):
    """Row 22 is flagged and 23 rejected, and 21 has a note. Rows 0 to 19 are the top."""
    loaded = load_all(folder, **options)
    pool = with_marks(in_row_order(loaded.pools[0]), {22: "flagged", 23: "rejected"}, {21: "Å <b>"})
    return replace(loaded, pools=[pool])


def all_atoms(pool):
    return pool.atoms(np.arange(len(pool)))


def listening():
    events = []
    return Job(events.append), events


def assert_same_pool(actual, expected):
    same = np.testing.assert_array_equal
    for name in ("name", "generated", "selection"):
        assert getattr(actual, name) == getattr(expected, name)
    for name in ("models", "ca", "mask"):
        same(getattr(actual, name), getattr(expected, name), strict=True)
    np.testing.assert_equal(vars(actual.residues), vars(expected.residues))
    for kind in ("columns", "residue_columns"):
        ours, theirs = getattr(actual, kind), getattr(expected, kind)
        assert list(ours) == list(theirs)
        for name, column in theirs.items():
            same(ours[name].values, column.values, strict=True)
            assert vars(ours[name]) | {"values": 0} == vars(column) | {"values": 0}
    np.testing.assert_equal(dict(actual.embeddings), dict(expected.embeddings))
    assert (actual.native is None) == (expected.native is None)
    if expected.native is not None:
        same(actual.native.atoms, expected.native.atoms)
        same(actual.native.match, expected.native.match)
