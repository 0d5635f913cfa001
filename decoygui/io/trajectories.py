"""The frames of a simulation as models."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from xxhash import xxh3_64_intdigest

from decoygui.amino_acids import CA
from decoygui.arrays import Floats, Ints
from decoygui.io import dcd, limits, xtc
from decoygui.io.atom_table import LONGEST_STEP
from decoygui.io.models import (
    CUT_SHORT,
    LARGEST_COORDINATE,
    NOT_NUMBERS,
    Model,
    Record,
    bad_record,
)
from decoygui.io.sources import BadFile, Skipped, Source
from decoygui.io.topologies import topologies
from decoygui.residues import Residues

_LONGEST_SIDE_CHAIN = 9.0  # angstroms from the C-alpha


@dataclass(frozen=True, eq=False)
class _Frames:
    codec: xtc.Xtc | dcd.Dcd
    residues: Residues
    indices: Ints  # (residues, ATOM_SLOTS) into a frame's atoms, -1 where absent

    def atoms(self, frame: bytes) -> Floats:
        with np.errstate(all="ignore"):  # a damaged frame can hold any bits
            points, box = self.codec.decode(frame, int(self.indices.max()) + 1)
            if not (np.abs(points) < LARGEST_COORDINATE).all():
                raise BadFile(NOT_NUMBERS)
            atoms = np.append(points, np.full((1, 3), np.nan), axis=0)[self.indices]
            return _made_whole(atoms, box).astype(np.float32)


def is_trajectory(head: bytes) -> bool:
    return head.startswith(xtc.MAGIC) or head.startswith(dcd.MAGIC, 4)


def read_trajectory(source: Source, neighbours: list[Source]) -> Iterator[Model | Skipped]:
    head = source.read(0, 2**16)
    codec = xtc.Xtc(head) if head.startswith(xtc.MAGIC) else dcd.Dcd(head)
    frames = None
    for ordinal, (start, size) in enumerate(codec.spans(source), 1):
        frame = source.read(start, min(size, limits.MAX_RECORD_BYTES))
        if len(frame) < size:
            yield bad_record(source, str(ordinal), CUT_SHORT)
            return
        frames = frames or _with_topology(source, codec, frame, neighbours)
        try:
            ca = frames.atoms(frame)[:, CA].copy()
        except BadFile as problem:
            yield bad_record(source, str(ordinal), str(problem))
        else:
            record = Record(source, start, size, xxh3_64_intdigest(frame), frames.atoms)
            yield Model(record, frames.residues, ca, str(ordinal))
    if frames is None:
        raise BadFile("It is a trajectory with no frames.")


def _with_topology(
    source: Source, codec: xtc.Xtc | dcd.Dcd, frame: bytes, neighbours: list[Source]
) -> _Frames:
    """Another system can have as many atoms, but its C-alphas do not form a chain in this frame."""
    for residues, indices in topologies(source, codec.atom_count, neighbours):
        frames = _Frames(codec, residues, indices)
        try:
            steps = np.linalg.norm(np.diff(frames.atoms(frame)[:, CA], axis=0), axis=1)
        except BadFile:
            return frames
        if np.sum(np.abs(steps - 3.8) < 0.5) >= 0.7 * len(steps):
            return frames
    raise BadFile(
        f"It is a trajectory of {codec.atom_count:,} atoms, and no topology fits it. Put a PDB, "
        "mmCIF, GRO or PSF file of the same atoms beside it, or load the two together."
    )


def _made_whole(atoms: Floats, box: Floats) -> Floats:
    """Join the pieces of a chain that the periodic box has cut."""
    steps = np.diff(atoms[:, CA], axis=0)
    arms = atoms - atoms[:, CA, None]
    is_long = np.linalg.norm(steps, axis=-1) > LONGEST_STEP
    is_far = np.linalg.norm(arms, axis=-1) > _LONGEST_SIDE_CHAIN
    if not (is_long.any() or is_far.any()) or not np.diag(box).min() > 2 * _LONGEST_SIDE_CHAIN:
        return atoms

    def crossings(vectors: Floats, bond: float) -> Floats:
        """The box vectors in these, where a bond is left when they are taken away."""
        shifts = np.round(vectors @ np.linalg.pinv(box)) @ box
        return np.where(np.linalg.norm(vectors - shifts, axis=-1, keepdims=True) < bond, shifts, 0)

    atoms -= crossings(arms, _LONGEST_SIDE_CHAIN)
    atoms[1:] -= np.cumsum(crossings(steps, LONGEST_STEP), axis=0)[:, None]
    return atoms
