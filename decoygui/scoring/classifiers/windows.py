"""Windows of a model's C-alpha distance matrix.

The paper's window is the upper triangle for the middle of the chain. Windows over the whole chain
are short, so that they recur between folds, and each also holds what the rest of its rows of the
matrix say about packing: how far each of its residues is from its nearest partners.
"""

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.residues import Residues
from decoygui.scoring.classifiers.settings import WindowSettings

PARTNER_RANKS = np.array([0, 1, 2, 3, 5, 7, 11, 15, 23, 31, 47, 63])  # 0 is the nearest
SEPARATION = 3  # residues closer than this along the chain are not partners
FAR = 30.0  # angstroms; stands for any partner that is farther, or that is not there
CONTACT = 8.0  # angstroms; the distance at which closeness is a half
FEWEST_RESIDUES = 4  # a shorter stretch has no torsion, and so no handedness
ENTRIES_AT_ONCE = 2**19  # of distance matrices, so that they stay in the processor's cache
_OUT_OF_REACH = 1e6  # square angstroms


def windows_of(
    residues: Residues, ca: Floats, mask: Bools, settings: WindowSettings, most: int | None = None
) -> tuple[Floats, Ints]:
    """The (windows, features) of all these models, one model after another, and each one's count.

    A feature is NaN where a residue is missing. A model gives at most `most` windows, evenly
    spread, and none if it has too few residues.
    """
    if settings.mode == "middle":
        return _middles(ca, mask, settings.width)
    places = np.concatenate([_places(span, settings.width) for span in residues.chain_spans()])
    filled = (mask[:, places] & (places >= 0)).sum(axis=2)
    # Windows with gaps are used only as far as a model has nothing fuller.
    used = (filled >= 0.9 * filled.max(axis=1, keepdims=True)) & (filled >= FEWEST_RESIDUES)
    if most is not None:
        steps = used.cumsum(axis=1) * most // used.sum(axis=1, keepdims=True).clip(1)
        used &= np.diff(steps, axis=1, prepend=0) > 0
    models, windows = np.nonzero(used)
    partners = _partners(residues, ca, mask)
    distances = _distances(ca, mask, models, places[windows], partners)
    return 1 / (1 + np.square(distances / CONTACT)), used.sum(axis=1)


def _places(chain: slice, width: int) -> Ints:
    """(windows, width) positions. A chain shorter than a window lies in its middle, among -1."""
    spare = chain.stop - chain.start - width
    starts = np.arange(spare + 1) if spare >= 0 else np.array([spare // 2])
    places = chain.start + starts[:, None] + np.arange(width)
    return np.where((places >= chain.start) & (places < chain.stop), places, -1)


def _middles(ca: Floats, mask: Bools, width: int) -> tuple[Floats, Ints]:
    lengths = mask.sum(axis=1)
    models = np.flatnonzero(lengths >= FEWEST_RESIDUES)
    ranks = (lengths[models, None] - width) // 2 + np.arange(width)
    present = np.argsort(~mask[models], axis=1, kind="stable")
    places = np.take_along_axis(present, ranks.clip(0, mask.shape[1] - 1), axis=1)
    places[(ranks < 0) | (ranks >= lengths[models, None])] = -1
    distances = _distances(ca, mask, models, places, np.empty((*mask.shape, 0), np.float32))
    return distances, (lengths >= FEWEST_RESIDUES).astype(int)


def _partners(residues: Residues, ca: Floats, mask: Bools) -> Floats:
    """(models, residues, ranks) angstroms from each residue to its partners."""
    length = len(residues)
    order = np.arange(length)
    order[1:] += SEPARATION * np.cumsum(residues.chains[1:] != residues.chains[:-1])
    # |a - b|^2 = |a|^2 + |b|^2 - 2ab as one product. Centring keeps single precision enough.
    centres = (ca * mask[..., None]).sum(axis=1) / mask.sum(axis=1, keepdims=True).clip(1)
    points = (ca - centres[:, None]) * mask[..., None]
    squares = np.where(mask, np.vecdot(points, points), _OUT_OF_REACH)[..., None]
    ones = np.ones_like(squares)
    left = np.concatenate([-2 * points, squares, ones], axis=2, dtype=np.float32)
    right = np.concatenate([points, ones, squares], axis=2, dtype=np.float32).mT
    nearest = np.empty((*mask.shape, len(PARTNER_RANKS)), np.float32)
    step = max(1, ENTRIES_AT_ONCE // mask.size)
    for rows in (slice(start, start + step) for start in range(0, length, step)):
        block = left[:, rows] @ right
        block += (np.abs(order[rows, None] - order) < SEPARATION) * np.float32(_OUT_OF_REACH)
        block.sort()
        nearest[:, rows] = block[..., PARTNER_RANKS.clip(max=length - 1)]
    distances: Floats = np.sqrt(nearest.clip(0, FAR**2))
    return distances


def _distances(ca: Floats, mask: Bools, models: Ints, places: Ints, partners: Floats) -> Floats:
    """(windows, features) in angstroms: each window's upper triangle, and then its partners."""
    present = (mask[models[:, None], places] & (places >= 0))[..., None]
    points = np.where(present, ca[models[:, None], places], np.nan)
    beyond = np.where(present, partners[models[:, None], places], np.nan)
    first, second = np.triu_indices(places.shape[1], 1)
    squares = sum(np.square(axis[:, first] - axis[:, second]) for axis in points.transpose(2, 0, 1))
    rest = beyond.reshape(len(places), places.shape[1] * partners.shape[2])
    return np.hstack([np.sqrt(squares), rest], dtype=np.float32)
