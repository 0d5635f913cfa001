"""Walks through a map, as structures that can be played or written."""

import os
from dataclasses import dataclass

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS, CA
from decoygui.arrays import Bools, Floats, Ints
from decoygui.embedding.embedder import Reconstructor
from decoygui.embedding.map_settings import NATIVE, WalkSettings
from decoygui.embedding.pca import PCA
from decoygui.embedding.walks import Line, central_row, deform, hop
from decoygui.geometry.superposition import best_motions
from decoygui.jobs.job import Job
from decoygui.problems import Problem
from decoygui.residues import Residues
from decoygui.workflows.maps import Map


class CannotWalk(Problem):
    pass


@dataclass(frozen=True, eq=False)
class Walk:
    title: str
    residues: Residues
    atoms: Floats  # (frames, residues, ATOM_SLOTS, 3), superposed as the map has them; NaN absent
    points: Floats  # (frames, axes) where each lies in the map
    names: list[str]  # what each frame is
    rows: Ints | None = None  # of the pool, if the frames are real decoys

    def __len__(self) -> int:
        return len(self.atoms)

    @property
    def mask(self) -> Bools:
        """(frames, residues): which residues each frame has."""
        present: Bools = ~np.isnan(self.atoms[:, :, CA, 0])
        return present


def walk(
    made: Map,
    settings: WalkSettings | None = None,
    line: Line | None = None,
    through: str | None = None,
    job: Job | None = None,
) -> Walk:
    """Follow a line, or else the axis that the settings name. A line of no length is one point.

    The walk passes `through` a model, or "native"; by default, the middle of the pool. That sets
    the axes that the line leaves open, and is the structure that is deformed.
    """
    settings, job = settings or WalkSettings(), job or Job()
    settings.check()
    _check_route(made, settings, line)
    row = _row_of(made, through)
    anchor = made.model.place_native(made.pool, job) if row is None else made.codes[row]
    job.stage("Walking")
    if settings.kind == "deform":
        return _deformed(made, settings, row, anchor)

    route = f"a line in {made.name}" if line else f"{made.name} axis {settings.axis}"
    line = line or Line.along_axis(made.codes, settings.axis - 1, anchor)
    steps = 1 if np.array_equal(line.start, line.end) else settings.steps
    residues = made.model.frame.residues
    if settings.kind == "hop":
        rows = hop(made.codes, line, steps)
        atoms = _laid(made, made.pool.atoms(rows))
        names = made.pool.models[rows].tolist()
        return Walk(f"Decoys along {route}", residues, atoms, made.codes[rows], names, rows)

    if not isinstance(made.model, Reconstructor):
        raise CannotWalk(
            f"{made.name} has no way back from a point to a structure. "
            "Hop between real decoys, or decode in an autoencoder or pca map."
        )
    points = line.points(steps, anchor)
    atoms = np.full((steps, len(residues), ATOM_SLOTS, 3), np.nan, np.float32)
    atoms[:, :, CA] = made.model.decode(points, job)
    names = [", ".join(f"{value:.3g}" for value in point) for point in points[:, line.axes]]
    return Walk(f"Decoded along {route}", residues, atoms, points, [f"at {at}" for at in names])


def export_walk(walked: Walk, path: str | os.PathLike[str]) -> None:
    """As a multi-model PDB file, whose remarks say what each model is."""
    from decoygui.io.pdb_writing import write_pdb

    frames = [f"model {number}: {name}" for number, name in enumerate(walked.names, 1)]
    write_pdb(path, walked.residues, walked.atoms, "\n".join([walked.title, *frames]))


def _check_route(made: Map, settings: WalkSettings, line: Line | None) -> None:
    count = made.codes.shape[1]
    if (needed := max(line.axes) + 1 if line else settings.axis) > count:
        raise CannotWalk(f"{made.name} has no axis {needed}: its axes run from 1 to {count}.")
    if line is None:
        return
    if settings.kind == "deform":
        raise CannotWalk("deform follows a principal component. To follow a line, hop or decode.")
    ends = (line.start, line.end)
    if not all(len(end) == len(line.axes) and np.isfinite(end).all() for end in ends):
        raise CannotWalk(f"Each end of the line needs {len(line.axes)} numbers, one for each axis.")


def _row_of(made: Map, name: str | None) -> int | None:
    """None stands for the native."""
    if name is None:
        return central_row(made.codes)
    if len(rows := np.flatnonzero(made.pool.models == name)):
        return int(rows[0])
    if name != NATIVE:
        raise CannotWalk(
            f"{made.pool.name} has no model {name!r}. "
            f"Give a name such as {made.pool.models[0]!r}, or {NATIVE!r}."
        )
    return None


def _laid(made: Map, atoms: Floats) -> Floats:
    """(frames, pool's residues, slots, 3) atoms, in the residues and the pose of the map."""
    frame = made.model.frame
    positions = frame.positions_in(made.pool)
    atoms = np.where((positions >= 0)[:, None, None], atoms[:, positions], np.float32(np.nan))
    ca = atoms[:, :, CA]
    return best_motions(ca, ~np.isnan(ca[..., 0]), frame.reference, frame.anchors).apply(atoms)


def _deformed(made: Map, settings: WalkSettings, row: int | None, anchor: Floats) -> Walk:
    pool, model, axis = made.pool, made.model, settings.axis - 1
    if not isinstance(model, PCA):
        raise CannotWalk(
            f"{made.name} is not linear, so it has no direction to deform along. "
            "Choose the pca map, or hop or decode."
        )
    if row is None and (native := pool.native) is not None:
        name = native.name
        atoms = np.where(native.mask[:, None, None], native.atoms[native.match], np.nan)[None]
    else:
        name, atoms = str(pool.models[row]), pool.atoms(np.array([row]))
    reaches = np.linspace(-settings.reach, settings.reach, settings.steps)
    amounts = reaches * np.sqrt(model.variances_[axis])
    frames = deform(_laid(made, atoms)[0], model.components_[axis].reshape(-1, 3), amounts)
    points = anchor + np.outer(amounts, np.eye(len(anchor))[axis])
    title = f"{name} deformed along principal component {settings.axis}"
    names = [f"{reach:+.2f} standard deviations" for reach in reaches]
    return Walk(title, model.frame.residues, frames, points, names)
