"""Noticing the experimental structure among its decoys."""

import re
from collections.abc import Sequence

from decoygui.io.models import Model, Origin
from decoygui.io.names import stem_of

_NATIVE_NAME = re.compile(
    r"(?<![a-z])(?<!non.)(?<!near.)(?:native|xtal|crystal|experimental)(?![a-z])|^ref(?:erence)?$"
)
_NATIVE_WORDS = ("native", "xtal", "crystal", "experimental", "ref")
# A wwPDB entry, perhaps with its chain, or a CASP target.
_TARGET_NAME = re.compile(r"(?!\d+$)\d[a-z0-9]{3}_?[a-z]?|[th]\d{4}(?:s\d)?(?:-?d\d)?")
_LONGEST_TARGET_NAME = 10


def native_evidence(model: Model) -> int:
    """How much a model looks like a native when seen alone. Zero is not at all."""
    if model.origin == Origin.GENERATED:
        return 0
    stem = stem_of(model).lower()
    is_experimental = model.origin == Origin.EXPERIMENTAL
    return (
        4 * bool(_NATIVE_NAME.search(stem))
        + 2 * is_experimental
        + bool(_TARGET_NAME.fullmatch(stem))
    )


def likeliest_native(models: Sequence[Model], pool_name: str, earlier: int = 0) -> int | None:
    """The row of the one file or record that looks more like a native than all the others.

    `earlier` counts the decoys that the pool has besides these models.
    """
    stems = [stem_of(model).lower() for model in models]
    target_names = {pool_name.lower(), _shared_stem(stems)}
    # Most pools have no suspect, and plain searches show that far sooner than the patterns.
    text = " ".join(stems)
    has_word = any(word in text for word in _NATIVE_WORDS)
    evidence = {
        row: native_evidence(model) + (stem in target_names)
        for row, (model, stem) in enumerate(zip(models, stems, strict=True))
        if model.origin != Origin.GENERATED
        and (has_word or model.origin or len(stem) <= _LONGEST_TARGET_NAME or stem in target_names)
    }
    most = max(evidence.values(), default=0)
    leaders = [row for row, points in evidence.items() if points == most]
    if not most or len(leaders) == len(models) + earlier:
        return None
    first, last = models[leaders[0]], models[leaders[-1]]
    is_ensemble = first.origin == Origin.EXPERIMENTAL and first.record.source == last.record.source
    return leaders[0] if first is last or is_ensemble else None


def _shared_stem(stems: list[str]) -> str:
    """The name that most others extend, as T0860D1_s026m1 does T0860D1."""
    shortest = min(stems, key=len)
    starts = f"{shortest}_", f"{shortest}.", f"{shortest}-"
    return shortest if 2 * sum(stem.startswith(starts) for stem in stems) >= len(stems) else ""
