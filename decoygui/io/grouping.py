"""Sorting models into pools by their sequence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from decoygui.arrays import Ints
from decoygui.geometry.matching import match_residues
from decoygui.io.models import Model, Origin
from decoygui.io.natives import native_evidence
from decoygui.io.targets import SEED, Place, Target
from decoygui.jobs.job import Job
from decoygui.residues import Residues

# A design run has thousands of look-alike sequences, so each is tried against only a few targets.
_TARGETS_PER_SEED = 8
_TARGETS_TRIED = 4
_NATIVE_IDENTITY = 0.9


@dataclass(frozen=True, eq=False)
class Group:
    """The models of one pool, in the order in which they were read."""

    residues: Residues
    models: list[Model]
    positions: dict[Residues, Ints]  # for each layout, where its residues go; -1 is nowhere


@dataclass(eq=False)
class _Draft:
    target: Target
    places: dict[Residues, Sequence[Place | None]] = field(default_factory=dict)


class _Drafts:
    """The pools so far, with an index of short stretches of their sequences."""

    def __init__(self) -> None:
        self.all: list[_Draft] = []
        self._by_sequence: dict[str, tuple[_Draft, Residues]] = {}
        self._by_seed: dict[str, list[_Draft]] = {}

    def candidates(self, sequence: str) -> Iterator[_Draft]:
        seeds = dict.fromkeys([sequence[at : at + SEED] for at in range(len(sequence))])
        votes = Counter(chain.from_iterable(filter(None, map(self._by_seed.get, seeds))))
        return (draft for draft, _ in votes.most_common(_TARGETS_TRIED))

    def join(self, model: Model) -> bool:
        """Put the model's layout into a pool that it fits exactly."""
        layout = model.residues
        twin = self._by_sequence.get(layout.sequence)
        if twin:
            twin[0].places[layout] = twin[0].places[twin[1]]
            return True
        for draft in self.candidates(layout.sequence):
            if places := draft.target.admit(layout, model.ca):
                draft.places[layout] = places
                self._by_sequence[layout.sequence] = draft, layout
                return True
        return False

    def start(self, layout: Residues) -> None:
        draft = _Draft(Target(layout))
        draft.places[layout] = draft.target.places()
        self.all.append(draft)
        self._by_sequence[layout.sequence] = draft, layout
        for at in range(0, len(layout) - SEED + 1, SEED // 2):
            holders = self._by_seed.setdefault(layout.sequence[at : at + SEED], [])
            if len(holders) < _TARGETS_PER_SEED and draft not in holders:
                holders.append(draft)

    def join_as_native(self, layout: Residues) -> bool:
        """Lay a native over a pool's residues. Its tags and other chains add none to them."""
        for draft in self.candidates(layout.sequence):
            residues, places = draft.target.residues(), draft.target.places()
            match = match_residues(residues, layout).tolist()
            pairs = {theirs: ours for ours, theirs in enumerate(match) if theirs >= 0}
            equal = sum(layout.sequence[a] == residues.sequence[b] for a, b in pairs.items())
            if equal >= max(_NATIVE_IDENTITY * len(pairs), min(len(residues), len(layout)) / 2):
                draft.places[layout] = [
                    places[pairs[at]] if at in pairs else None for at in range(len(layout))
                ]
                return True
        return False


def group_models(models: list[Model], job: Job, known: Residues | None = None) -> list[Group]:
    """A group for each target. Given a pool's `known` residues, the first group is theirs."""
    job.stage("Sorting models into pools")
    by_layout: dict[Residues, list[Model]] = {}
    for model in models:
        by_layout.setdefault(model.residues, []).append(model)
    drafts = _Drafts()
    if known is not None:
        drafts.start(known)

    # The longest go first, so that partial models find their place in a whole one.
    layouts = sorted(by_layout.values(), key=lambda each: (-len(each[0].residues), -len(each)))
    natives = [each[0] for each in layouts if _could_be_native(each)]
    late = {model.residues for model in natives}
    for first, *_ in layouts:
        job.check()
        if first.residues not in late and not drafts.join(first):
            drafts.start(first.residues)
    decoy_pools = len(drafts.all)
    strays = [
        each for each in natives if not (decoy_pools and drafts.join_as_native(each.residues))
    ]
    for first in strays:
        job.check()
        if not drafts.join(first):
            drafts.start(first.residues)

    groups = [_finish(draft) for draft in drafts.all]
    homes = {layout: group for group in groups for layout in group.positions}
    for model in models:
        homes[model.residues].models.append(model)
    return groups


def _could_be_native(models: list[Model]) -> bool:
    """One file alone has this layout, and it looks experimental."""
    first, last = models[0], models[-1]
    is_ensemble = first.origin == Origin.EXPERIMENTAL and first.record.source == last.record.source
    return is_ensemble or (first is last and native_evidence(first) > 0)


def _finish(draft: _Draft) -> Group:
    index: dict[Place | None, int] = {None: -1}
    index.update((place, at) for at, place in enumerate(draft.target.places()))
    positions = {
        layout: np.array([index[place] for place in places])
        for layout, places in draft.places.items()
    }
    return Group(draft.target.residues(), [], positions)
