"""Which decoys train a model, which watch over its training, and which judge it."""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Ints, Texts
from decoygui.pool import Pool
from decoygui.problems import Problem

TRAIN_SHARE, VALIDATION_SHARE = 0.5, 0.1
FEWEST_TO_SPLIT = 4


class TooFewDecoys(Problem):
    pass


@dataclass(frozen=True, eq=False)
class Split:
    """Rows of a pool. Each is in one part, and copies of a decoy are in the same part."""

    train: Ints
    validation: Ints
    test: Ints

    def labels(self) -> Texts:
        """(decoys,) the name of each row's part."""
        labels = np.full(len(self.train) + len(self.validation) + len(self.test), "test", object)
        labels[self.train], labels[self.validation] = "train", "validation"
        return labels


def require_decoys(pool: Pool, fewest: int) -> None:
    if (count := len(pool.distinct)) < fewest:
        raise TooFewDecoys(
            f"{pool.name} has too few distinct models to learn from: {count}, where {fewest} are "
            "needed. Add more models, or rank these by another method."
        )


def split_pool(pool: Pool, seed: int) -> Split:
    """The paper's 0.5 : 0.1 : 0.4."""
    require_decoys(pool, FEWEST_TO_SPLIT)
    places, count = _shuffled(pool, seed)
    trained = round(TRAIN_SHARE * count)
    return _cut(places, trained, trained + max(1, round(VALIDATION_SHARE * count)))


def cross_splits(pool: Pool, folds: int, seed: int) -> list[Split]:
    """Splits whose test parts hold each decoy once."""
    require_decoys(pool, max(FEWEST_TO_SPLIT, folds))
    places, count = _shuffled(pool, seed)
    splits = []
    for fold in np.array_split(np.arange(count), folds):
        rest = count - len(fold)
        turned = (places - fold[-1] - 1) % count  # puts this fold last
        splits.append(_cut(turned, rest - max(1, round(VALIDATION_SHARE * count)), rest))
    return splits


def evenly(rows: Ints, most: int) -> Ints:
    """The rows, or `most` evenly spaced ones if there are more."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]


def _shuffled(pool: Pool, seed: int) -> tuple[Ints, int]:
    """Each row's place in a random order of the distinct decoys, and how many those are."""
    distinct, groups = np.unique(pool.first_copy, return_inverse=True)
    return np.random.default_rng(seed).permutation(len(distinct))[groups], len(distinct)


def _cut(places: Ints, first: int, second: int) -> Split:
    parts = np.digitize(places, (first, second))
    return Split(*(np.flatnonzero(parts == part) for part in range(3)))
