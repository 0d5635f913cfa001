"""Laying an experimental structure over a pool's residues."""

from functools import cache
from itertools import combinations

import numpy as np

from decoygui.amino_acids import CA
from decoygui.arrays import Bools, Floats, Ints
from decoygui.geometry.matching import match_residues
from decoygui.geometry.superposition import rmsd
from decoygui.native import Native
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.residues import Residues

_LEAST_MATCHED = 0.3  # of the shorter chain; less is a shared tag or motif
# Two chains are exchanged only if this much of their match remains, and is this much alike.
_KEPT, _ALIKE = 0.7, 0.97


class NativeDoesNotMatch(Problem):
    pass


def match_native(pool: Pool, name: str, residues: Residues, atoms: Floats) -> Native:
    """The chains of a structure that match the pool's, whatever their order and numbering."""
    match = _exchanged(pool, residues, atoms[:, CA], match_residues(pool.residues, residues))
    lengths = _chain_lengths(pool.residues)
    kept = np.zeros(len(residues), bool)
    for span in residues.chain_spans():
        ours = (match >= span.start) & (match < span.stop)
        kept[span] = ours.sum() >= _LEAST_MATCHED * lengths[ours].min(initial=len(kept[span]))
    if not kept.any():
        raise NativeDoesNotMatch(
            f"No chain of {name} has the sequence of {pool.name}, which starts "
            f"{pool.residues.sequence[:20]}. Give the native of this target."
        )
    match = np.where((match >= 0) & kept[match], np.cumsum(kept)[match] - 1, -1)
    native = Native(name, residues.take(np.flatnonzero(kept)), atoms[kept], match)
    return native.narrowed(np.arange(len(match))) if pool.selection else native


def copies_of(pool: Pool, native_ca: Floats, matched: int) -> Bools:
    """Which decoys have only these C-alphas, in any order of chains, and at least `matched`."""

    def keys(points: Floats) -> Ints:
        thousandths = np.round(points.astype(float) * 1000).astype(np.int64)
        return np.asarray(thousandths @ np.array([1 << 42, 1 << 21, 1]))

    known = keys(native_ca)
    firsts = pool.ca[np.arange(len(pool)), pool.mask.argmax(axis=1)]
    is_copy: Bools = np.isin(keys(firsts), known) & (pool.mask.sum(axis=1) >= matched)
    rows = np.flatnonzero(is_copy)
    is_copy[rows] = (np.isin(keys(pool.ca[rows]), known) | ~pool.mask[rows]).all(axis=1)
    return is_copy


def _chain_lengths(residues: Residues) -> Ints:
    """For each residue, the length of its chain."""
    lengths = [span.stop - span.start for span in residues.chain_spans()]
    return np.repeat(lengths, lengths)


def _share_alike(ours: str, theirs: str, match: Ints) -> float:
    alike = [ours[at] == theirs[match[at]] for at in np.flatnonzero(match >= 0)]
    return sum(alike) / max(len(alike), 1)


def _exchanged(pool: Pool, residues: Residues, native_ca: Floats, match: Ints) -> Ints:
    """The match, with chains of one protein exchanged wherever that fits the fullest model better.

    Chains that differ by a gap or an end cannot be reordered model by model, as identical ones are.
    """
    spans = pool.residues.chain_spans()
    sequences = [pool.residues.sequence[span] for span in spans]
    if len(set(sequences)) == 1:
        return match
    fullest = [int(np.argmax(pool.mask.sum(axis=1)))]

    @cache
    def paired(chain: int, native_chain: str) -> Ints:
        theirs = np.flatnonzero(residues.chains == native_chain)
        ours = np.arange(spans[chain].start, spans[chain].stop)
        found = match_residues(pool.residues.take(ours), residues.take(theirs))
        return np.where(found >= 0, theirs[found], -1)

    def misfit(match: Ints) -> float:
        return float(rmsd(pool.ca[fullest], pool.mask[fullest], native_ca[match], match >= 0)[0])

    def exchange(match: Ints, first: int, second: int) -> Ints:
        result = match.copy()
        for taker, giver in (first, second), (second, first):
            before, given = match[spans[taker]], match[spans[giver]].max()
            after = paired(taker, residues.chains[given])
            is_one_protein = _share_alike(sequences[taker], residues.sequence, after) >= _ALIKE
            if given < 0 or not is_one_protein or (after >= 0).sum() < _KEPT * (before >= 0).sum():
                return match
            result[spans[taker]] = after
        return result

    lowest, has_improved = misfit(match), True
    while has_improved:
        has_improved = False
        for first, second in combinations(range(len(spans)), 2):
            other = exchange(match, first, second)
            if other is not match and misfit(other) < lowest - 1e-3:
                match, lowest, has_improved = other, misfit(other), True
    return match
