"""Three reference states. Each says how many pairs a bin would hold if atoms did not interact.

The energy of a pair is -ln(observed / expected), in units of kT.
"""

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.scoring.potentials.atom_pairs import BIN_WIDTH, BINS
from decoygui.scoring.potentials.counts import Counts

DFIRE_EXPONENT = 1.61
_DFIRE_BINS = 30  # the last is 14.5 to 15 angstroms
_DOPE_BINS = 30
_RW_STEP = 460.0  # square angstroms: the walk's mean squared step
_CLASH = 10.0  # the energy of a distance that no native has

_DISTANCES = (np.arange(BINS) + 0.5) * BIN_WIDTH


def dfire_energies(counts: Counts) -> Floats:
    """An ideal gas in a finite volume (Zhou and Zhou 2002): pairs grow as distance ** 1.61."""
    growth = _DISTANCES[:_DFIRE_BINS] ** DFIRE_EXPONENT
    return _anchored(counts.atom_pairs, growth / growth[-1])


def rw_energies(counts: Counts) -> Floats:
    """A freely jointed chain as long as each native (Zhang and Zhang 2010)."""
    steps = np.arange(1, counts.lengths.max() + 1)[:, None]
    density = _DISTANCES**2 * np.exp(-1.5 * _DISTANCES**2 / (steps * _RW_STEP)) / steps**1.5
    chains = density.cumsum(axis=0)[counts.lengths - 1]
    growth = np.average(chains / chains[:, -1:], axis=0, weights=counts.pair_totals)
    return _anchored(counts.atom_pairs, growth)


def dope_energies(counts: Counts) -> Floats:
    """Points spread evenly in a sphere of each native's size (Shen and Sali 2006)."""
    r, radii = _DISTANCES[:_DOPE_BINS], np.sqrt(5 / 3) * counts.gyration_radii[:, None]
    spheres = np.where(r < 2 * radii, r**2 * (r - 2 * radii) ** 2 * (r + 4 * radii), 0)
    shares = spheres / spheres.sum(axis=1, keepdims=True)
    share = np.average(shares, axis=0, weights=counts.pair_totals)
    observed = counts.atom_pairs[:, :, :_DOPE_BINS]
    return _energies(observed, observed.sum(axis=2, keepdims=True) * share)


def _anchored(pairs: Ints, growth: Floats) -> Floats:
    """Atoms are taken not to interact in the last bin, which sets the scale of the others."""
    observed = pairs[:, :, : len(growth)]
    return _energies(observed, observed[:, :, -1:] * growth)


def _energies(observed: Ints, expected: Floats) -> Floats:
    """(TYPES, TYPES, BINS), and zero beyond the reference state's last bin."""
    with np.errstate(divide="ignore", invalid="ignore"):
        energies = np.where(observed > 0, np.log(expected / observed), _CLASH)
    energies = np.clip(energies, -_CLASH, _CLASH)
    return np.pad(energies, [(0, 0), (0, 0), (0, BINS - energies.shape[2])])
