"""The residues of one pool, as they grow with each kind of model that joins it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats
from decoygui.io.atom_table import LONGEST_STEP
from decoygui.residues import Residues

Key = tuple[int, str]  # a residue's number and insertion code
Place = tuple[int, Key]  # a chain of the target, and a residue in it

SEED = 6  # residues in a row that suggest where a model belongs
_LEAST_OVERLAP = 20  # or half of the target's chain; half as many do where the numbers agree


@dataclass(frozen=True)
class _Chain:
    name: str
    sequence: str
    keys: list[Key]

    @property
    def is_placeholder(self) -> bool:
        """Backbone design writes poly-glycine. A shorter one is another design, not a part."""
        return len(set(self.sequence)) == 1


def _chains(residues: Residues) -> list[_Chain]:
    keys = list(zip(residues.numbers.tolist(), residues.insertions.tolist(), strict=True))
    spans = residues.chain_spans()
    return [_Chain(residues.chains[at.start], residues.sequence[at], keys[at]) for at in spans]


class Target:
    """A model joins if it has the same chains, and the same amino acid wherever both have one."""

    def __init__(self, residues: Residues) -> None:
        self._first = residues
        self._chains = _chains(residues)
        self._has_grown = False

    def places(self) -> list[Place]:
        return [(index, key) for index, chain in enumerate(self._chains) for key in chain.keys]

    def residues(self) -> Residues:
        if not self._has_grown:
            return self._first
        places = self.places()
        return Residues(
            "".join(chain.sequence for chain in self._chains),
            np.array([self._chains[index].name for index, _ in places], object),
            np.array([number for _, (number, _) in places]),
            np.array([insertion for _, (_, insertion) in places], object),
        )

    def admit(self, residues: Residues, ca: Floats) -> list[Place] | None:
        """Where each of a model's residues belongs, or None if it is of another protein."""
        spans = residues.chain_spans()
        if len(spans) != len(self._chains) or self._is_plainly_other(residues, spans):
            return None
        chains = _chains(residues)
        free = dict(enumerate(self._chains))
        homes: list[tuple[int, list[Key]]] = []
        for chain, span in zip(chains, spans, strict=True):
            likeliest = sorted(
                free,
                key=lambda at: (free[at].sequence != chain.sequence, free[at].name != chain.name),
            )
            fits = ((at, _fit(chain, ca[span], free[at])) for at in likeliest)
            home = next(((at, keys) for at, keys in fits if keys), None)
            if home is None:
                return None
            homes.append(home)
            del free[home[0]]
        for chain, (index, keys) in zip(chains, homes, strict=True):
            self._add(index, keys, chain.sequence)
        return [(index, key) for index, keys in homes for key in keys]

    def _is_plainly_other(self, residues: Residues, spans: list[slice]) -> bool:
        """A quick look, which tells nearly all the designs of a run apart."""
        ours, theirs = self._first.sequence, residues.sequence
        if "X" in ours or "X" in theirs:
            return False
        is_numbered_alike = len(spans) == 1 and np.array_equal(
            residues.numbers, self._first.numbers
        )
        if is_numbered_alike and len(ours) / 2 < sum(map(str.__eq__, ours, theirs)) < len(ours):
            return True  # mutations: another stretch of one protein would differ nearly all over
        return not all(
            any(_share_a_seed(theirs[span], home.sequence) for home in self._chains)
            for span in spans
        )

    def _add(self, index: int, keys: list[Key], sequence: str) -> None:
        chain = self._chains[index]
        known = dict(zip(chain.keys, chain.sequence, strict=True))
        letters = known | {
            key: letter
            for key, letter in zip(keys, sequence, strict=True)
            if known.get(key, "X") == "X"
        }
        if letters != known:
            order = chain.keys if len(letters) == len(known) else sorted(letters)
            self._chains[index] = _Chain(
                chain.name, "".join(map(letters.__getitem__, order)), order
            )
            self._has_grown = True


def _share_a_seed(sequence: str, home: str) -> bool:
    starts = range(0, max(1, len(sequence) - SEED + 1), SEED)
    return any(sequence[start : start + SEED] in home for start in starts)


def _fit(chain: _Chain, ca: Floats, home: _Chain) -> list[Key] | None:
    if chain.sequence == home.sequence:
        return home.keys
    if chain.is_placeholder or home.is_placeholder:
        return None
    needed = min(_LEAST_OVERLAP, len(home.keys) // 2)
    letters = dict(zip(home.keys, home.sequence, strict=True))
    for shift in dict.fromkeys(_shifts(chain, home)):
        keys = [(number + shift, insertion) for number, insertion in chain.keys]
        shared = 0
        for key, letter in zip(keys, chain.sequence, strict=True):
            theirs = letters.get(key, "X")
            if theirs != letter and "X" not in (theirs, letter):
                break
            shared += theirs == letter
        else:
            can_hold = home.keys == sorted(home.keys) or all(key in letters for key in keys)
            if can_hold and shared >= max(1, needed if shift else needed // 2):
                return keys
    positions = _by_pieces(chain, ca, home.sequence) if len(chain.keys) >= needed else None
    return None if positions is None else [home.keys[position] for position in positions]


def _shifts(chain: _Chain, home: _Chain) -> Iterator[int]:
    """What might have been added to the model's numbers, as its two ends and its middle suggest."""
    yield 0
    last = max(0, len(chain.sequence) - SEED)
    for start in (last // 2, 0, last):
        found = home.sequence.find(chain.sequence[start : start + SEED])
        if found >= 0:
            yield home.keys[found][0] - chain.keys[start][0]


def _by_pieces(chain: _Chain, ca: Floats, sequence: str) -> list[int] | None:
    """Find each unbroken piece of a renumbered model, in order.

    A design with a shortened loop is unbroken there, so it is not found.
    """
    steps = np.linalg.norm(np.diff(ca, axis=0), axis=1)
    starts = [0, *(np.flatnonzero(steps > LONGEST_STEP) + 1).tolist()]
    positions: list[int] = []
    for start, end in zip(starts, [*starts[1:], len(ca)], strict=True):
        found = sequence.find(chain.sequence[start:end], positions[-1] + 1 if positions else 0)
        if found < 0:
            return None
        positions += range(found, found + end - start)
    return positions
