"""Decoys around a native and around a few misfolded basins."""

from dataclasses import dataclass

import numpy as np

from decoygui.amino_acids import CA, CB
from decoygui.arrays import Floats
from decoygui.geometry.generation.backbone import BACKBONE_ATOMS, PHI, PSI, internal_coordinates
from decoygui.geometry.generation.forces import RADII
from decoygui.geometry.generation.relax import Landscape, relax
from decoygui.jobs.job import Job

_EFFORT = 35  # evaluations of the energy
_NATIVE_SHARE = 0.3  # of the decoys start from the native, and the rest from the other basins
_WORST_OVERLAP = 0.6  # angstroms
_WIDEST = 1.2  # times the native's radius of gyration
_TRIES = 12
# Where phi and psi mostly lie: helix, strand, polyproline, bridge, left-handed helix.
_REGIONS = np.radians([[-63, -43], [-120, 135], [-68, 145], [-90, 0], [60, 40]])
_REGION_SHARES = [0.3, 0.25, 0.25, 0.13, 0.07]


@dataclass(frozen=True)
class Chain:
    torsions: Floats  # (residues, 3)
    backbone: Floats  # (residues, 5, 3)
    overlap: float  # the worst between two atoms, in angstroms


class Sampler:
    """Decoy number i depends only on the native, the seed and i, whichever thread makes it."""

    def __init__(self, sequence: str, atoms: Floats, basins: int, seed: int, job: Job) -> None:
        self._seed = seed
        torsions, self._bonds = internal_coordinates(atoms)
        self._radii = np.tile(RADII, (len(sequence), 1))
        self._radii[np.array(list(sequence)) == "G", CB] = 0
        self._radius = _gyration(atoms)
        self._loop = _loopiness(torsions)
        self._native = self._relaxed(torsions, atoms[:, CA], np.ones(len(atoms)), effort=0)
        self._allowed = max(_WORST_OVERLAP, self._native.overlap + 0.1)
        self._basins = [self._native]
        for index, share in enumerate(np.geomspace(0.12, 1, basins - 1)):
            self._basins.append(
                self._misfolded(share, np.random.default_rng([seed, 0, index]), job)
            )

    def decoy(self, index: int) -> Floats:
        """(residues, 5, 3) N, CA, C, O and CB."""
        random = np.random.default_rng([self._seed, 1, index])
        others = len(self._basins) - 1
        from_native = not others or random.random() < _NATIVE_SHARE
        basin = self._basins[0 if from_native else 1 + random.integers(others)]
        strength = random.uniform(0.03, 0.9 if from_native else 0.6)
        # An unsound chain is drawn again more gently, and the basin itself is sound.
        for gentler in np.linspace(1, 0, _TRIES, endpoint=False):
            chain = self._near(basin, strength * gentler, random)
            if self._is_sound(chain):
                return chain.backbone
        return basin.backbone

    def _is_sound(self, chain: Chain) -> bool:
        compact = _gyration(chain.backbone) <= _WIDEST * self._radius
        return compact and chain.overlap <= self._allowed

    def _near(self, basin: Chain, strength: float, random: np.random.Generator) -> Chain:
        count = len(basin.torsions)
        torsions, hold = basin.torsions.copy(), np.ones(count)
        for _ in range(random.poisson(strength**2 * count / 25)):
            hold[self._insert_fragment(torsions, random)] = 0.1
        torsions[:, :2] += random.normal(size=(count, 2)) * 0.15 * strength * self._loop[:, None]
        knots = np.linspace(0, count - 1, count // 9 + 2)
        shifts = random.normal(size=(3, len(knots))) * 3.5 * strength
        drift = np.stack([np.interp(np.arange(count), knots, shift) for shift in shifts], axis=1)
        guide = basin.backbone[:, CA] + drift
        return self._relaxed(torsions, guide, hold, _EFFORT)

    def _misfolded(self, share: float, random: np.random.Generator, job: Job) -> Chain:
        """Refold `share` of the chain with no memory of its contacts."""
        count = len(self._loop)
        span = max(3, round(share * count))
        for _ in range(4 * _TRIES):
            job.check()
            start = random.integers(count - span + 1)
            torsions, hold = self._native.torsions.copy(), np.ones(count)
            hold[start : start + span] = 0
            for _ in range(2 + span // 15):
                self._insert_fragment(torsions, random, slice(start, start + span))
            chain = self._relaxed(torsions, self._native.backbone[:, CA], hold, 4 * _EFFORT)
            if self._is_sound(chain):
                return chain
            span = max(3, round(0.95 * span))
        return self._native

    def _insert_fragment(
        self, torsions: Floats, random: np.random.Generator, within: slice = slice(None)
    ) -> slice:
        """Replace three residues' torsions, most likely in a loop, and say where."""
        weights = np.zeros(len(torsions))
        weights[within] = self._loop[within] ** 2
        centre = random.choice(len(torsions), p=weights / weights.sum())
        start = min(max(centre - 1, 0), len(torsions) - 3)
        if random.random() < 0.5:  # borrowed from elsewhere in the native
            source = random.integers(1, len(torsions) - 3)
            fragment = self._native.torsions[source : source + 3, :2]
        else:
            fragment = _REGIONS[random.choice(len(_REGIONS), 3, p=_REGION_SHARES)]
        torsions[start : start + 3, :2] = fragment + random.normal(size=(3, 2)) * 0.15
        return slice(start, start + 3)

    def _relaxed(self, torsions: Floats, guide: Floats, hold: Floats, effort: int) -> Chain:
        """Fold towards the guide with soft atoms, which can pass each other; then part them."""
        backbone = np.empty((len(torsions), BACKBONE_ATOMS, 3))
        guide, hold = np.ascontiguousarray(guide.T, np.float32), hold.astype(np.float32)
        fixed = self._bonds, self._radii, self._loop, self._radius, guide, hold
        relax(Landscape(*fixed, 0.2, 1.0), torsions, backbone, effort, 0.0)
        overlap = relax(
            Landscape(*fixed, 0.0, 20.0), torsions, backbone, 2 * effort, _WORST_OVERLAP
        )
        return Chain(torsions, backbone, overlap)


def _gyration(atoms: Floats) -> float:
    return float(np.sqrt(atoms[:, CA].var(axis=0).sum()))


def _loopiness(torsions: Floats) -> Floats:
    """1 in a loop, and less inside a helix or a strand, which should keep its shape."""
    phi, psi = np.degrees(torsions[:, PHI]), np.degrees(torsions[:, PSI])
    helix = (np.abs(phi + 65) < 30) & (np.abs(psi + 40) < 30)
    strand = (phi < -85) & (psi > 100)
    in_helix, in_strand = (np.convolve(kind, np.ones(3), "same") == 3 for kind in (helix, strand))
    return np.where(in_helix, 0.15, np.where(in_strand, 0.5, 1.0))
