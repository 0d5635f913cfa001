"""A model's atoms, record and aligned error as bytes, and back."""

from itertools import pairwise, starmap

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS, CA
from decoygui.arrays import Floats
from decoygui.originals import Original

_NONE, _OFFSETS, _FLOATS = b"-", b"i", b"f"
_TYPES = {_OFFSETS: "<i2", _FLOATS: "<f4"}
_ENDINGS = (".pdb", ".cif", ".out")


def pack_atoms(atoms: Floats, ca: Floats) -> list[bytes]:
    """(models, residues, ATOM_SLOTS, 3) atoms but the C-alphas, with a bit for each slot.

    Most files give three decimals, so 16-bit offsets from the (models, residues, 3) C-alphas in
    thousandths of an angstrom restore them exactly. A model for which they do not keeps its floats.
    """
    present = ~np.isnan(atoms[..., 0])
    present[:, :, CA] = False
    places = np.flatnonzero(present)
    points = atoms.reshape(-1, 3).take(places, axis=0)
    anchors = _thousandths(ca).reshape(-1, 3).take(places // ATOM_SLOTS, axis=0)
    offsets = (_thousandths(points) - anchors).clip(-(2**15), 2**15 - 1).astype("<i2")
    wrong, ends = _restored(offsets, anchors) != points, np.cumsum(present.sum(axis=(1, 2)))
    blobs = []
    for has, own in zip(present, starmap(slice, pairwise([0, *ends])), strict=True):
        kind, values = (_FLOATS, points) if wrong[own].any() else (_OFFSETS, offsets)
        blobs.append(kind + np.packbits(has).tobytes() + values[own].astype(_TYPES[kind]).tobytes())
    return blobs


def unpack_atoms(blob: bytes, ca: Floats) -> Floats:
    """One model's (residues, ATOM_SLOTS, 3) atoms, with NaN for its C-alphas."""
    kind, slots = blob[:1], len(ca) * ATOM_SLOTS
    bits = np.frombuffer(blob, np.uint8, (slots + 7) // 8, offset=1)
    places = np.flatnonzero(np.unpackbits(bits))
    values = np.frombuffer(blob, _TYPES[kind], offset=1 + len(bits)).reshape(-1, 3)
    atoms = np.full((slots, 3), np.nan, np.float32)
    anchors = _thousandths(ca)[places // ATOM_SLOTS]
    atoms[places] = _restored(values, anchors) if kind == _OFFSETS else values
    return atoms.reshape(len(ca), ATOM_SLOTS, 3)


def pack_record(record: Original | None) -> bytes:
    if record is None:
        return _NONE
    opening = b"%d %d\n" % (_ENDINGS.index(record.ending), len(record.header))
    return opening + record.header + record.body


def unpack_record(blob: bytes) -> Original | None:
    if blob == _NONE:
        return None
    opening, _, text = blob.partition(b"\n")
    kind, size = map(int, opening.split())
    return Original(_ENDINGS[kind], text[:size], text[size:])


def pack_pae(pae: Floats | None) -> bytes:
    return b"" if pae is None else pae.astype("<f4").tobytes()


def unpack_pae(blob: bytes, residues: int) -> Floats | None:
    return np.frombuffer(blob, "<f4").reshape(residues, residues).copy() if blob else None


def _thousandths(coordinates: Floats) -> Floats:
    return np.rint(np.multiply(coordinates, 1000, dtype=np.float64))


def _restored(offsets: np.ndarray, anchors: Floats) -> Floats:
    return np.asarray((offsets + anchors) / 1000, np.float32)
