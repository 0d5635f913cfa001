"""A model's atoms, record and aligned error as bytes, and back."""

import numpy as np

from decoygui.arrays import Floats
from decoygui.originals import Original

_NONE, _OFFSETS, _FLOATS = b"-", b"i", b"f"
_ABSENT = -(2**15)
_ENDINGS = (".pdb", ".cif", ".out")


def pack_atoms(atoms: Floats, ca: Floats) -> list[bytes]:
    """(models, residues, slots, 3) atoms, with no loss.

    Most files give three decimals, so 16-bit offsets from the (models, residues, 3) C-alphas in
    thousandths of an angstrom restore them exactly. A model for which they do not keeps its floats.
    """
    absent = np.isnan(atoms)
    exact = _thousandths(atoms) - _thousandths(ca)[:, :, None]
    offsets = np.where(absent, _ABSENT, exact.clip(_ABSENT + 1, -_ABSENT - 1)).astype("<i2")
    fits = ((_restored(offsets, ca) == atoms) | absent).all(axis=(1, 2, 3))
    return [
        _NONE if is_empty else _OFFSETS + short.tobytes() if is_exact else _FLOATS + full.tobytes()
        for is_empty, is_exact, short, full in zip(
            map(np.all, absent),
            fits,
            offsets,
            atoms.astype("<f4"),
            strict=True,
        )
    ]


def unpack_atoms(blob: bytes, ca: Floats) -> Floats:
    """One model's (residues, slots, 3) atoms. If it has none, NaNs that broadcast to that."""
    if blob.startswith(_OFFSETS):
        return _restored(np.frombuffer(blob, "<i2", offset=1).reshape(len(ca), -1, 3), ca)
    if blob.startswith(_FLOATS):
        return np.frombuffer(blob, "<f4", offset=1).reshape(len(ca), -1, 3)
    return np.full(3, np.nan, np.float32)


def pack_record(record: Original | None) -> bytes:
    if record is None:
        return b""
    opening = b"%d %d\n" % (_ENDINGS.index(record.ending), len(record.header))
    return opening + record.header + record.body


def unpack_record(blob: bytes) -> Original | None:
    if not blob:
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


def _restored(offsets: np.ndarray, ca: Floats) -> Floats:
    atoms: Floats = ((offsets + _thousandths(ca)[..., None, :]) / 1000).astype(np.float32)
    atoms[offsets == _ABSENT] = np.nan
    return atoms
