"""Noticing the experimental structure among its decoys."""

import re
from collections.abc import Sequence

from decoygui.io.models import Model, Origin

_NATIVE_NAME = re.compile(
    r"(?:^|[^a-z])(?<!non.)(?<!near.)(?:native|xtal|crystal|experimental)(?:$|[^a-z])|^ref(?:erence)?$",
    re.IGNORECASE,
)
_ENDINGS = re.compile(r"(?:\.(?:pdb|ent|cif|mmcif|gz|bz2|xz))+$", re.IGNORECASE)
# A wwPDB entry, perhaps with its chain, or a CASP target.
_TARGET_NAME = re.compile(r"\d[a-z0-9]{3}_?[a-z]?|[TH]\d{4}(?:s\d)?(?:-?D\d)?", re.IGNORECASE)


def _stem(model: Model) -> str:
    """What tells this model from others: a file's name, or a tag within a file."""
    name = _ENDINGS.sub("", model.record.source.file_name)
    return name if model.is_alone or model.tag.isdigit() else model.tag


def _is_target_name(stem: str) -> bool:
    return bool(_TARGET_NAME.fullmatch(stem)) and not stem.isdigit()


def native_evidence(model: Model) -> int:
    """How much a model looks like a native when seen alone. Zero is not at all."""
    if model.origin == Origin.GENERATED:
        return 0
    stem = _stem(model)
    is_experimental = model.origin == Origin.EXPERIMENTAL
    return 4 * bool(_NATIVE_NAME.search(stem)) + 2 * is_experimental + _is_target_name(stem)


def likeliest_native(models: Sequence[Model], pool_name: str, earlier: int = 0) -> int | None:
    """The row of the one file or record that looks more like a native than all the others.

    `earlier` counts the decoys that the pool has besides these models.
    """
    if len(models) + earlier < 2:
        return None
    stems = [_stem(model) for model in models]
    shortest = min(stems, key=len)
    # T0860D1.pdb beside T0860D1_s026m1.pdb
    named_after = sum(
        stem.startswith((f"{shortest}_", f"{shortest}.", f"{shortest}-")) for stem in stems
    )
    target_names = {pool_name, shortest if 2 * named_after >= len(stems) > 1 else pool_name}
    evidence = [
        native_evidence(model) + (stem in target_names and model.origin != Origin.GENERATED)
        for model, stem in zip(models, stems, strict=True)
    ]
    most = max(evidence)
    leaders = [row for row, points in enumerate(evidence) if points == most]
    first, last = models[leaders[0]], models[leaders[-1]]
    is_ensemble = first.origin == Origin.EXPERIMENTAL and first.record.source == last.record.source
    stands_out = (len(leaders) == 1 or is_ensemble) and len(leaders) < len(models) + earlier
    return leaders[0] if most and stands_out else None
