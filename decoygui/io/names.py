"""Names for models and pools."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile

from decoygui.io.models import Model

_ENDINGS = {
    *("tar", "tgz", "tbz", "tbz2", "txz", "zip", "gz", "bz2", "xz"),
    *("pdb", "ent", "cif", "mmcif", "out", "o", "silent", "xtc", "dcd"),
}
_SAYS_NOTHING = re.compile(
    r"(?:model|decoy|structure|prediction|output|result|pdb|cif|pool|file|frame)s?"
    r"|out|default|in|silent|traj|trajectory|",
    re.IGNORECASE,
)


def printable(name: str) -> str:
    """A file's name can hold bytes that are not text, which no table or terminal takes."""
    return name if name.isascii() else name.encode(errors="replace").decode()


def _bare(name: str) -> str:
    """Without the endings of formats and archives."""
    stem, _, ending = name.rpartition(".")
    return _bare(stem) if stem and ending.lower() in _ENDINGS else name


def stem_of(model: Model) -> str:
    """What its maker called a model: its file's bare name, or its tag if that is not a count."""
    is_tagged = not (model.is_alone or model.tag.isdigit())
    return model.tag if is_tagged else _bare(model.record.source.file_name)


def numbered(names: Sequence[str], taken: Collection[str] = ()) -> list[str]:
    """The names, with ``#2``, ``#3`` and so on behind those that were already used."""
    used, counts, unique = set(taken), Counter[str](), []
    for name in map(printable, names):
        candidate = name
        while candidate in used:
            counts[name] += 1
            candidate = f"{name}#{counts[name] + 1}"
        used.add(candidate)
        unique.append(candidate)
    return unique


def model_names(models: Sequence[Model], taken: Collection[str] = ()) -> list[str]:
    """Where the names of different inputs collide, the input's name goes in front."""
    names = [printable(model.name) for model in models]
    if len({*names, *taken}) == len(names) + len(taken):
        return names
    containers: dict[str, set[str]] = {name: {""} for name in taken}
    for name, model in zip(names, models, strict=True):
        containers.setdefault(name, set()).add(model.record.source.container)
    prefixed = [
        f"{model.record.source.container}/{name}" if len(containers[name]) > 1 else name
        for name, model in zip(names, models, strict=True)
    ]
    return numbered(prefixed, taken)


def pool_names(pools: Sequence[Sequence[Model]]) -> list[str]:
    """Each pool's folder, archive or file. Pools that share one go by their models' names."""
    homes = [_home(models) for models in pools]
    counts = Counter(homes)
    return [
        home if counts[home] == 1 else _shared_start(models) or home
        for home, models in zip(homes, pools, strict=True)
    ]


def _common_start(first: Sequence[str], last: Sequence[str]) -> list[str]:
    pairs = zip(first, last, strict=False)
    return [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def _home(models: Sequence[Model]) -> str:
    """The last telling name on the path that all these models share."""
    sources = {model.record.source for model in models}
    # A member of an archive goes by the archive: its own name is whatever its program writes.
    paths = {
        each.path.removesuffix(f"/{each.name}") if each.size else each.path for each in sources
    }
    parts = _common_start(min(paths).split("/"), max(paths).split("/"))
    stems = (_bare(part) for part in reversed(parts))
    return next((stem for stem in stems if not _SAYS_NOTHING.fullmatch(stem)), "pool")


def _shared_start(models: Sequence[Model]) -> str:
    names = [stem_of(model) for model in models]
    start = "".join(_common_start(min(names), max(names)))
    if start not in names:
        start = re.sub(r"[_.\- ]+[^_.\- ]*$", "", start)
    return "" if len(start) < 3 or _SAYS_NOTHING.fullmatch(start) else start
