"""GDT_TS, GDT_HA and TM-score."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.geometry.blocks import homogeneous
from decoygui.geometry.lanes import whole_lanes
from decoygui.geometry.superposition_search import search_pairs

FEWEST_SAMPLED = 48  # residues; with fewer, a mean over many pairs begins to suffer


@dataclass(frozen=True)
class Effort:
    """How hard to search for superpositions."""

    seeds: tuple[int, ...]  # how many span the chain, 1/2, 1/4, 1/8, 1/16 of it, and 4 residues
    rounds: int
    is_gdt_ts_only: bool = False  # GDT_HA and TM-score are then NaN
    sampled: int | None = None  # how many residues stand for the chain; by default all

    def within(self, work: int, pairs: int) -> Self:
        """Sampling the residues, to keep pairs times residues near `work`.

        Each pair's scores are then noisy, and can pass 1. Their means are hardly affected.
        """
        return replace(self, sampled=max(FEWEST_SAMPLED, work // pairs))


THOROUGH = Effort((1, 15, 32, 48, 48, 48), 8)
QUICK = Effort((1, 0, 3, 4, 0, 0), 3, is_gdt_ts_only=True)


@dataclass(frozen=True, eq=False)
class Similarities:
    """Of each first structure to each second one. The scores are (firsts, seconds), from 0 to 1."""

    gdt_ts: Floats
    gdt_ha: Floats
    tm_score: Floats
    # For each residue, the share of GDT_TS's cutoffs that it meets, summed over the other side.
    first_agreement: Floats  # (firsts, residues)
    second_agreement: Floats  # (seconds, residues)


def similarities(
    first_ca: Floats,
    first_mask: Bools,
    second_ca: Floats,
    second_mask: Bools,
    length: int,
    effort: Effort = THOROUGH,
) -> Similarities:
    """Compare two sets of (structures, residues, 3) C-alphas, normalising by `length`."""
    firsts, seconds = _by_axis(first_ca, first_mask), _by_axis(second_ca, second_mask)
    d0 = max(1.24 * float(np.cbrt(length - 15)) - 1.8, 0.5)
    # As in the TMscore program, a seed's first selection is stricter than the later ones.
    reaches = np.full(effort.rounds, np.clip(d0, 4.5, 8) + 1, np.float32)
    reaches[0] -= 2
    best = np.zeros((len(firsts), len(seconds), 6), np.float32)
    votes = [np.zeros((len(side), side.shape[2]), np.float32) for side in (firsts, seconds)]
    scale = 0.0 if effort.is_gdt_ts_only else d0
    stride = max(first_mask.shape[1] / (effort.sampled or np.inf), 1.0)
    search_pairs(firsts, seconds, np.array(effort.seeds), reaches, scale, stride, best, *votes)
    best *= stride
    if effort.is_gdt_ts_only:
        best[..., [0, 5]] = np.nan
    return Similarities(
        best[..., 1:5].sum(axis=2, dtype=float) / (4 * length),
        best[..., :4].sum(axis=2, dtype=float) / (4 * length),
        best[..., 5].astype(float) / length,
        *(side[:, : first_mask.shape[1]] / 4 for side in votes),
    )


def _by_axis(ca: Floats, mask: Bools) -> Floats:
    points = np.full((len(ca), 3, whole_lanes(ca.shape[1])), np.nan, np.float32)
    by_axis = homogeneous(ca, mask)[..., :3].transpose(0, 2, 1)
    np.copyto(points[:, :, : ca.shape[1]], by_axis, where=mask[:, None])
    return points
