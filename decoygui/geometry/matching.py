"""Which residues of two structures are the same, whatever their numbering, tags and gaps."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from decoygui.arrays import Bools, Ints
from decoygui.residues import Residues

_LEAST_IDENTITY = 0.6  # below this share of equal pairs, two chains are different proteins
_LEAST_PAIRS = 15  # chance gives shorter runs of equal residues
_LONGEST_GAP = 100  # a longer jump in the numbers marks a fused domain
_WILDCARD = "?"


def match_residues(query: Residues, target: Residues) -> Ints:
    """For each residue of `query`, the position of the same residue in `target`, or -1.

    Each chain takes a chain of its own: of several with the same sequence, the first that is free.
    Point mutations stay matched.
    """
    if query.sequence == target.sequence:
        return np.arange(len(query))
    spans, target_spans = query.chain_spans(), target.chain_spans()
    targets = [_chain(target, span) for span in target_spans]
    options = []
    for index, span in enumerate(spans):
        chain = _chain(query, span)
        matches = [_match_chain(chain, other) for other in targets]
        equal = [_equal(chain, *pair).sum() for pair in zip(targets, matches, strict=True)]
        for other, match in enumerate(matches):
            if equal[other]:
                mutations = np.sum(match >= 0) - equal[other]
                is_fragment = equal[other] < max(equal) / 2
                options.append((is_fragment, mutations, index, other, match))

    positions = np.full(len(query), -1)
    placed, used = set(), set()
    for *_, index, other, match in sorted(options, key=lambda option: option[:4]):
        if index not in placed and other not in used:
            positions[spans[index]] = np.where(match >= 0, match + target_spans[other].start, -1)
            placed.add(index)
            used.add(other)

    # One file may run together what the other gives as several chains.
    if len(spans) != len(targets) and 1 in (len(spans), len(targets)):
        joined = _by_alignment(query, target)
        best = max(np.sum(match >= 0) for match in (positions, *(each[-1] for each in options)))
        if _equal(query, target, joined).sum() > 1.2 * best:
            return joined
    return positions


def _chain(residues: Residues, span: slice) -> Residues:
    return residues.take(np.arange(span.start, span.stop))


def _equal(query: Residues, target: Residues, match: Ints) -> Bools:
    ours, theirs = (np.frombuffer(each.sequence.encode(), "S1") for each in (query, target))
    equal: Bools = (match >= 0) & (ours == theirs[match])
    return equal


def _match_chain(query: Residues, target: Residues) -> Ints:
    """Numbers tell repeats apart and show where gaps are, so they hold unless letters do better."""
    aligned = _by_alignment(query, target)
    if (aligned < 0).all():
        return aligned
    if list(_keys(query)) == list(_keys(target)):  # one backbone, so unequal ends are no tags
        straight = np.arange(len(query))
        if _equal(query, target, straight).sum() >= _equal(query, target, aligned).sum():
            return straight
    places = {key: place for place, key in enumerate(_keys(target))}
    numbered = _trimmed(query, target, np.array([places.get(key, -1) for key in _keys(query)]))
    by_letters = _trimmed(query, target, _align(query.sequence, target.sequence))
    return max(numbered, aligned, by_letters, key=lambda match: _equal(query, target, match).sum())


def _keys(residues: Residues) -> Iterator[tuple[int, str]]:
    return zip(residues.numbers.tolist(), residues.insertions, strict=True)


def _spaced(residues: Residues) -> tuple[str, Ints]:
    """The sequence with a wildcard for each skipped number, and each residue's place in it.

    Letters alone cannot say on which side of a gap a lone residue lies.
    """
    jumps = np.diff(residues.numbers, prepend=residues.numbers[:1])
    places = np.cumsum(np.where((jumps > 1) & (jumps <= _LONGEST_GAP), jumps, 1)) - 1
    letters = np.full(places[-1] + 1, _WILDCARD)
    letters[places] = list(residues.sequence)
    return "".join(letters), places


def _trimmed(query: Residues, target: Residues, match: Ints) -> Ints:
    """Without the unequal pairs at either end, which are tags and not mutations."""
    equal = _equal(query, target, match)
    inside = np.logical_or.accumulate(equal) & np.logical_or.accumulate(equal[::-1])[::-1]
    return np.where(inside, match, -1)


def _by_alignment(query: Residues, target: Residues) -> Ints:
    (ours, our_places), (theirs, their_places) = _spaced(query), _spaced(target)
    residue_at = np.full(len(theirs) + 1, -1)
    residue_at[their_places] = np.arange(len(target))
    match = _trimmed(query, target, residue_at[_align(ours, theirs)[our_places]])
    equal, shorter = _equal(query, target, match).sum(), min(len(query), len(target))
    needed = max(_LEAST_IDENTITY * np.sum(match >= 0), min(_LEAST_PAIRS, _LEAST_IDENTITY * shorter))
    return match if equal >= needed else np.full(len(query), -1)


@lru_cache(maxsize=256)
def _align(query: str, target: str) -> Ints:
    """Gaps are cheap to lengthen, and free at the ends: they are mostly unresolved residues."""
    from Bio.Align import PairwiseAligner

    aligner = PairwiseAligner(
        match_score=2, mismatch_score=-2, open_gap_score=-5, extend_gap_score=-0.1, end_gap_score=0
    )
    aligner.wildcard = _WILDCARD
    match = np.full(len(query), -1)
    for ours, theirs in zip(*aligner.align(query, target)[0].aligned, strict=True):
        match[slice(*ours)] = np.arange(*theirs)
    return match
