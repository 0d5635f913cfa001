"""Which sequences are the same protein, give or take a tag, a cut or a few mutations."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from decoygui.arrays import Bools, Ints

WORD = 5  # unrelated proteins share next to no words of this length
SHARED = 0.25  # of the shorter one's words; about 75% identity leaves this many


def _words(sequence: str) -> set[str]:
    starts = range(max(len(sequence) - WORD, 0) + 1)
    return {word for start in starts if "X" not in (word := sequence[start : start + WORD])}


def _matches(queries: Sequence[str], others: Sequence[str]) -> list[list[int]]:
    """For each query, the others that are the same protein. An unknown sequence matches none."""
    words = [_words(other) for other in others]
    holders = defaultdict(list)
    for number, own in enumerate(words):
        for word in own:
            holders[word].append(number)
    matches = []
    for own in map(_words, queries):
        shared = Counter(number for word in own for number in holders.get(word, ()))
        matches.append(
            [n for n, count in shared.items() if count >= SHARED * min(len(own), len(words[n]))]
        )
    return matches


def is_among(sequences: Sequence[str], others: Sequence[str]) -> Bools:
    """`others` may be thousands, so it is the few `sequences` that are indexed."""
    found = [number for numbers in _matches(others, sequences) for number in numbers]
    return np.isin(np.arange(len(sequences)), found)


def protein_numbers(sequences: Sequence[str]) -> Ints:
    """Number the proteins from 0. Two domains of one protein are joined by its whole chain."""
    numbers = np.arange(len(sequences))
    for own, found in enumerate(_matches(sequences, sequences)):
        numbers[np.isin(numbers, numbers[found])] = numbers[own]
    return np.unique(numbers, return_inverse=True)[1]


def folds_of(proteins: Ints, count: int, seed: int) -> Ints:
    """Deal the proteins at random into at most `count` folds. All of one protein go together."""
    distinct, numbers = np.unique(proteins, return_inverse=True)
    folds: Ints = np.random.default_rng(seed).permutation(len(distinct))[numbers] % count
    return folds
