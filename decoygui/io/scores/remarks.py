"""Scores among the lines of a structure file that are not coordinates."""


def score_line(text: bytes) -> tuple[bytes, bytes]:
    """A header and the values under it, both short enough to keep for every model."""
    return b"", b""
