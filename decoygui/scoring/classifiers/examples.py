"""Choosing the good and bad models that a classifier learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.scoring.classifiers.settings import ClassSettings, WindowSettings
from decoygui.scoring.classifiers.windows import FEWEST_RESIDUES, windows_of
from decoygui.scoring.learner import OnlyOneClass, TooFewTargets
from decoygui.scoring.proteins import protein_numbers

MOST_MODELS = 3000  # L-BFGS passes over every example at each step, so large pools are sampled


@dataclass(frozen=True)
class Examples:
    """Labelled models. Each is a run of rows of `inputs`, one row a window."""

    inputs: Floats  # (windows, features)
    counts: Ints  # (models,) windows of each, at least one
    good: Bools  # (models,)
    weights: Floats  # (models,) summing to 1
    proteins: Ints  # (models,)


@dataclass(frozen=True)
class Group:
    """The models of one class in one pool."""

    pool: Pool
    protein: int
    good: bool
    rows: Ints


def windows_a_model(settings: WindowSettings) -> int:
    """In training. Wide windows take far more memory, and fewer of them cover a chain."""
    return min(24, 400 // settings.width)


def classed(pools: Sequence[Pool], settings: ClassSettings, usable: Sequence[Bools]) -> list[Group]:
    """The distinct good and bad models among the usable ones, if they are enough to learn from."""
    groups = []
    proteins = protein_numbers([pool.residues.sequence for pool in pools])
    for pool, protein, allowed in zip(pools, proteins, usable, strict=True):
        rows = pool.distinct[allowed[pool.distinct]]
        gdt_ts = pool["gdt_ts"][rows]
        for good, members in (True, gdt_ts >= settings.good), (False, gdt_ts < settings.bad):
            if members.any():
                groups.append(Group(pool, protein, good, rows[members]))
    for good, kind in (True, f"{settings.good} or more"), (False, f"under {settings.bad}"):
        if not any(group.good == good for group in groups):
            raise OnlyOneClass(
                f"No training model has a GDT_TS {kind}, and a classifier needs both good and bad "
                f"models. Add targets, or move the threshold called {'good' if good else 'bad'}."
            )
    if len({group.protein for group in groups}) < 2:
        raise TooFewTargets(
            "All the good and bad training models are of one protein, so a classifier would learn "
            "that fold and nothing about others. Give at least two proteins, and dozens if you can."
        )
    return groups


def examples_of(pools: Sequence[Pool], settings: WindowSettings, job: Job) -> Examples:
    """From pools that have `gdt_ts`. The inputs are windows as `windows_of` gives them."""
    groups = classed(pools, settings, [pool.mask.sum(axis=1) >= FEWEST_RESIDUES for pool in pools])
    sizes = np.array([len(group.rows) for group in groups])
    most = max(n for n in range(1, MOST_MODELS) if n == 1 or sizes.clip(0, n).sum() <= MOST_MODELS)
    random = np.random.default_rng(settings.seed)
    job.stage("Measuring distance matrices", len(groups))
    parts = []
    for group in groups:
        pool, rows = group.pool, random.permutation(group.rows)[:most]
        inputs, counts = windows_of(
            pool.residues, pool.ca[rows], pool.mask[rows], settings, windows_a_model(settings)
        )
        parts.append((inputs, counts[counts > 0]))
        job.advance()
    sizes = np.array([len(counts) for _, counts in parts])
    good = np.repeat([group.good for group in groups], sizes)
    weights = np.ones(len(good))
    if settings.balanced:
        weights /= np.sqrt(np.repeat(sizes, sizes))
        weights /= np.where(good, weights[good].sum(), weights[~good].sum())
    return Examples(
        np.concatenate([inputs for inputs, _ in parts]),
        np.concatenate([counts for _, counts in parts]),
        good,
        weights / weights.sum(),
        np.repeat([group.protein for group in groups], sizes),
    )
