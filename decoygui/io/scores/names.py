"""Finding the models that the rows of a table name."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property

UNKNOWN, AMBIGUOUS = -1, -2

_ENDING = re.compile(r"(\.(pdb|ent|cif|mmcif|gz|bz2|xz))+(?=:|$)")
_RANK_PREFIX = re.compile(r"^ranked_\d+_(?=.)")  # put in front by MassiveFold


class ModelIndex:
    """Names match whatever their letter case, file ending and leading folders, if only one fits."""

    def __init__(self, models: Sequence[str]) -> None:
        self._models = models

    def find(self, name: str) -> tuple[int, int]:
        """A model's number, UNKNOWN or AMBIGUOUS; and how loose the match is, from 0."""
        if name in self._exact:
            return self._exact[name], 0
        plain = _plain(name)
        if plain in self._whole:
            return self._whole[plain], 1
        if plain in self._tails:
            return self._tails[plain], 2
        # The table has more folders than the pool. They must not replace folders that it has.
        for tail in _tails(plain):
            if tail in self._whole:
                return self._whole[tail], 3
        return UNKNOWN, 4

    @cached_property
    def _exact(self) -> dict[str, int]:
        return _index((name, number) for number, name in enumerate(self._models))

    @cached_property
    def _whole(self) -> dict[str, int]:
        return _index((name, number) for number, name in enumerate(self._plain_names))

    @cached_property
    def _tails(self) -> dict[str, int]:
        names = enumerate(self._plain_names)
        return _index((tail, number) for number, name in names for tail in _tails(name))

    @cached_property
    def _plain_names(self) -> list[str]:
        return [_plain(name) for name in self._models]


def without_ending(name: str) -> str:
    return _ENDING.sub("", name)


def _index(pairs: Iterator[tuple[str, int]]) -> dict[str, int]:
    index: dict[str, int] = {}
    for name, number in pairs:
        if index.setdefault(name, number) != number:
            index[name] = AMBIGUOUS
    return index


def _plain(name: str) -> str:
    name = unicodedata.normalize("NFKC", name)  # macOS spells accents its own way in file names
    name = without_ending(name.casefold().replace("\\", "/"))
    return (name.lstrip("0") or "0") if name.isdigit() else name  # spreadsheets drop the zeros


def _tails(name: str) -> Iterator[str]:
    """``a/b.out:c`` gives ``b.out:c`` and ``c``."""
    for separator in re.finditer("[/:]", name):
        yield name[separator.end() :]
    last = name.rpartition("/")[2]
    if last.startswith("ranked_"):
        yield _RANK_PREFIX.sub("", last)
