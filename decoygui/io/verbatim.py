"""A model's own bytes, with what they need to stand alone."""

from decoygui.io import mmcif, pdb
from decoygui.io.models import Record
from decoygui.originals import Original

_MOST_REMARKS = 2**21  # bytes


def verbatim(record: Record) -> Original | None:
    """A file of one model comes back byte for byte."""
    body = record.read()
    if record.decode is pdb.decode:
        return Original(".pdb", b"", _with_its_remarks(record, body))
    if body.startswith(b"SCORE:"):
        return Original(".out", record.header, body)
    if around := mmcif.surroundings(record):
        # Only the first model's rows start with the line break that ends the table's header.
        gap = b"" if body[:1].isspace() else b"\n"
        return Original(".cif", around[0] + gap, body + around[1])
    return None


def _with_its_remarks(record: Record, body: bytes) -> bytes:
    """A long file is scanned in pieces, which can part its only model from the text around it."""
    others = record.source.length() - record.size
    if not 0 < others < _MOST_REMARKS:
        return body
    before = record.source.read(0, record.start)
    after = record.source.read(record.start + record.size, others)
    return body if pdb.NEXT_ATOM.search(before + after) else before + body + after
