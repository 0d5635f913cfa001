"""The natives as a library of backbones, with each residue's local shape and burial."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from decoygui.amino_acids import CA, CB, C, N
from decoygui.arrays import Bools, Floats, Ints
from decoygui.geometry.generation.backbone import PHI, PSI, internal_coordinates
from decoygui.residues import Residues
from decoygui.scoring.local.surroundings import sequence_codes
from training.data import SHORTEST

SHAPES = 5  # helix, strand, polyproline, left-handed helix, and the rest
BURIALS = 3


@dataclass(frozen=True, eq=False)
class Protein:
    residues: Residues
    atoms: Floats  # (residues, 4, 3)
    letters: Ints
    shapes: Ints
    burials: Ints

    def __len__(self) -> int:
        return len(self.atoms)

    def longest_piece(self) -> "Protein":
        pieces = np.split(np.arange(len(self)), 1 + np.flatnonzero(~bonded(self.atoms)))
        kept = max(pieces, key=len)
        return _protein(self.residues.take(kept), self.atoms[kept])

    @cached_property
    def make_up(self) -> Floats:
        """Proteins of one fold have much the same."""
        shares = np.bincount(self.shapes, minlength=SHAPES) / len(self)
        return np.append(shares, 0.35 * np.log(len(self)))

    @cached_property
    def in_loop(self) -> Bools:
        helix, strand = self.shapes == 0, self.shapes == 1
        return np.maximum(*(np.convolve(each, [1, 1, 1], "same") for each in (helix, strand))) < 3


def library(natives: Sequence[tuple[Residues, Floats]]) -> list[Protein]:
    """Those that are long enough, and have their whole backbone."""
    return [
        _protein(residues, atoms[:, :CB].astype(np.float32))
        for residues, atoms in natives
        if len(residues) >= SHORTEST and np.isfinite(atoms[:, :CB]).all()
    ]


def bonded(atoms: Floats) -> Bools:
    """(residues - 1,) whether each residue is joined to the next."""
    return np.abs(np.linalg.norm(atoms[1:, N] - atoms[:-1, C], axis=1) - 1.33) < 0.35


def _protein(residues: Residues, atoms: Floats) -> Protein:
    torsions = np.degrees(internal_coordinates(atoms)[0])
    phi, psi = torsions[:, PHI], torsions[:, PSI]
    regions = [(phi < 0) & (np.abs(psi + 15) < 65), phi < -95, phi < 0, np.abs(psi) < 100]
    near = cKDTree(atoms[:, CA]).query_ball_point(atoms[:, CA], 10.0, return_length=True)
    letters = sequence_codes(residues)[0]
    shapes = np.select(regions, range(4), 4)
    return Protein(residues, atoms, letters, shapes, np.digitize(near, [15, 20]))
