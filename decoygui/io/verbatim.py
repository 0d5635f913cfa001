"""A model's own bytes, with what they need to stand alone."""

from decoygui.io import mmcif, pdb
from decoygui.io.models import Record
from decoygui.originals import Original


def verbatim(record: Record) -> Original | None:
    """A file of one model comes back byte for byte."""
    body = record.read()
    if record.decode is pdb.decode:
        return Original(".pdb", b"", body)
    if body.startswith(b"SCORE:"):
        return Original(".out", record.header, body)
    if around := mmcif.surroundings(record):
        # Only the first model's rows start with the line break that ends the table's header.
        gap = b"" if body[:1].isspace() else b"\n"
        return Original(".cif", around[0] + gap, body + around[1])
    return None
