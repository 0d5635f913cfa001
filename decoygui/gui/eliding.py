"""Shortening models' names so that they can still be told apart."""

import re
from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from decoygui.arrays import Texts

_WORDS = re.compile(r"[^\W_]+[\W_]*|[\W_]+")  # each with the punctuation that follows it
_SAMPLE = 100


def shared_words(names: Texts | Sequence[str]) -> frozenset[str]:
    """Those that all of several names have, going by a sample."""
    sample = [frozenset(_WORDS.findall(name)) for name in names[:: len(names) // _SAMPLE + 1]]
    return frozenset.intersection(*sample) if len(sample) > 1 else frozenset()


def shortened(name: str, shared: frozenset[str], metrics: QFontMetrics, width: int) -> str:
    """The longest runs of `shared` words go first, and only then the middle of what is left."""
    if metrics.horizontalAdvance(name) <= width:
        return name
    runs = [
        (is_shared, "".join(run))
        for is_shared, run in groupby(_WORDS.findall(name), shared.__contains__)
    ]
    parts = [text for _, text in runs]
    spare = [at for at, (is_shared, text) in enumerate(runs) if is_shared and len(text) > 2]
    for at in sorted(spare, key=lambda at: -len(parts[at])):
        if metrics.horizontalAdvance("".join(parts)) > width:
            parts[at] = "…"
    return metrics.elidedText("".join(parts), Qt.TextElideMode.ElideMiddle, width)
