"""Cross-validation by target. Whatever is fitted for a pool has seen only the other folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.pool import Pool
from decoygui.scoring.classifiers.settings import ClassSettings
from decoygui.scoring.evaluation.measures import correlation, roc
from decoygui.scoring.proteins import folds_of, protein_numbers


@dataclass(frozen=True)
class Folds:
    pools: Sequence[Pool]  # each has gdt_ts
    targets: Ints  # (pools,) pools of one protein are one target
    folds: Ints  # (pools,)

    @classmethod
    def of(cls, pools: Sequence[Pool], count: int, seed: int) -> Self:
        targets = protein_numbers([pool.residues.sequence for pool in pools])
        return cls(pools, targets, folds_of(targets, count, seed))

    def __len__(self) -> int:
        return int(self.folds.max()) + 1

    def __iter__(self) -> Iterator[tuple[Ints, Ints]]:
        """The numbers of the training pools and of the held-out pools."""
        for fold in range(len(self)):
            yield np.flatnonzero(self.folds != fold), np.flatnonzero(self.folds == fold)


def oriented(scores: Sequence[Floats], folds: Folds) -> list[Floats]:
    """Turn the scores of each fold the way that agrees with GDT_TS in the others."""
    agreements = np.zeros(len(scores))
    for number, (score, pool) in enumerate(zip(scores, folds.pools, strict=True)):
        known = np.isfinite(score + pool["gdt_ts"])
        agreements[number] = correlation(score[known], pool["gdt_ts"][known])
    signs = [-1 if np.nansum(agreements[training]) < 0 else 1 for training, _ in folds]
    return [score * signs[fold] for score, fold in zip(scores, folds.folds, strict=True)]


def flagged(scores: Sequence[Floats], folds: Folds, classes: ClassSettings) -> list[Floats]:
    """Flag each fold at the threshold that has the best balanced accuracy in the others."""
    thresholds = []
    for training, _ in folds:
        score = np.concatenate([[], *(scores[number] for number in training)])
        gdt_ts = np.concatenate([[], *(folds.pools[number]["gdt_ts"] for number in training)])
        gdt_ts[~np.isfinite(score)] = np.nan
        good, bad = score[gdt_ts >= classes.good], score[gdt_ts < classes.bad]
        curve, least = roc(good, bad)
        if not len(curve):
            thresholds.append(np.nan)
            continue
        best = least[np.argmax(curve[:, 1] - curve[:, 0])]
        refused = bad[bad < best]
        thresholds.append((best + refused.max()) / 2 if len(refused) else best)
    return [
        np.where(np.isnan(score) | np.isnan(threshold), np.nan, score >= threshold)
        for score, threshold in zip(scores, np.array(thresholds)[folds.folds], strict=True)
    ]
