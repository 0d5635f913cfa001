"""Handing each file to its reader, and gathering what they find."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from decoygui.io import kinds, limits, spicker
from decoygui.io.archives import is_packed, unpack
from decoygui.io.folders import files_beside, find_files, unreadable
from decoygui.io.mmcif import read_mmcif
from decoygui.io.models import COLLAPSED, Model
from decoygui.io.names import printable
from decoygui.io.pdb import read_pdb
from decoygui.io.pdb_batches import PdbBatches
from decoygui.io.scores.side_files import ARRAY_ENDINGS, is_side_file
from decoygui.io.scratch import Scratch, ScratchFull
from decoygui.io.silent import read_silent
from decoygui.io.sources import WINDOW, BadFile, Skipped, Source
from decoygui.io.trajectories import is_trajectory, read_trajectory
from decoygui.jobs.job import Job
from decoygui.jobs.threads import CORES, spread
from decoygui.problems import Problem

_NO_MODELS = "It holds no coordinates in PDB, mmCIF, silent or SPICKER form."


class _Neighbour(NamedTuple):
    """A file that holds no model, and may explain the files that do."""

    source: Source
    holds_scores: bool


class _Trajectory(NamedTuple):
    """A file that can be read only once its neighbours are known."""

    source: Source
    read: Callable[[Source, list[Source]], Iterator[Model | Skipped]]


_Found = Model | Skipped | _Neighbour | _Trajectory


@dataclass
class Reading:
    models: list[Model] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    side_files: dict[str, Source] = field(default_factory=dict)  # by path
    scratch: Scratch = field(default_factory=Scratch)


def read_models(inputs: Sequence[Path], job: Job) -> Reading:
    """Every model in these files, folders and archives, in an order that never varies."""
    reading = Reading()
    job.stage("Looking for files")
    files = find_files(inputs, job)
    named = {path.as_posix() for path in inputs}
    batches = PdbBatches(lambda head: is_packed(head) or bool(kinds.MMCIF.match(head)))

    def read_part(part: slice) -> list[_Found]:
        found: list[_Found] = []
        plain = [
            file for file in files[part] if isinstance(file, Source) and kinds.may_be_pdb(file)
        ]
        simple = batches.read(plain)
        for file in files[part]:
            if isinstance(file, Skipped):
                found.append(file)
            elif model := simple.get(file):
                found.append(model)
            elif kinds.is_wanted(file.path) or file.path in named:
                found += _read_file(file, file.path in named, reading.scratch, job)
        return found

    job.stage("Reading models", len(files) if len(files) > 1 else None)
    try:
        parts = spread(read_part, len(files), min(128, len(files) // (4 * CORES) + 1), job)
        _collect([each for part in parts for each in part], named, reading, job)
    finally:
        reading.scratch.close()
    if not reading.models and not reading.skipped:
        reading.skipped = [Skipped(path, _NO_MODELS) for path in sorted(named)]
    reading.skipped = [
        Skipped(printable(each.source), each.reason) for each in dict.fromkeys(reading.skipped)
    ]
    return reading


def _read_file(
    source: Source, is_named: bool, scratch: Scratch, job: Job, depth: int = 0
) -> list[_Found]:
    """`is_named`: the user picked this very file, and is told if it gives nothing."""
    if source.path.lower().endswith(ARRAY_ENDINGS):
        return [_Neighbour(source, True)]
    found: list[_Found] = []
    try:
        head = source.read(0, WINDOW)
        if is_packed(head) and kinds.is_wanted(source.path):
            found = _read_packed(source, head, is_named, scratch, job, depth)
        elif is_trajectory(head):
            found.append(_Trajectory(source, read_trajectory))
        elif kinds.SPICKER.match(head):
            found.append(_Trajectory(source, spicker.read_spicker))
        else:
            _take(_records(source, head), found, job)
            if not found:
                found += _without_models(source, head, is_named)
    except (Problem, OSError) as error:
        found.append(_skipped(source, error))
    return found


def _read_packed(
    source: Source, head: bytes, is_named: bool, scratch: Scratch, job: Job, depth: int
) -> list[_Found]:
    if depth == limits.MAX_NESTING:
        raise limits.TooLarge(f"It is packed more than {depth} layers deep.")
    found: list[_Found] = []
    for inner in unpack(source, head, kinds.is_wanted, scratch, job):
        if isinstance(inner, Skipped):
            found.append(inner)
            continue
        is_content = inner.path == source.path
        inner = kinds.once_unpacked(inner) if is_content else inner
        inside = _read_file(inner, is_named and is_content, scratch, job, depth + 1)
        # The only model of a stream that broke off may look whole, and is not.
        if not (is_content and found and len(inside) == 1 and _is_of(inside[0], source)):
            found += inside
    return found


def _is_of(found: _Found, source: Source) -> bool:
    return not isinstance(found, Model) or found.record.source.path == source.path


def _skipped(source: Source, error: Problem | OSError) -> Skipped:
    if isinstance(error, ScratchFull):
        raise error  # no fault of this file, and every later one would fail too
    if isinstance(error, OSError):
        return unreadable(source.path, error)
    return Skipped(source.path, str(error))


def _records(source: Source, head: bytes) -> Iterator[Model | Skipped]:
    if kinds.MMCIF.match(head):
        return read_mmcif(source, head)
    return read_silent(source, head) if kinds.has_score_lines(head) else read_pdb(source, head)


def _take(records: Iterable[Model | Skipped], found: list[_Found], job: Job) -> None:
    for record in records:
        found.append(record)
        if len(found) % 256 == 0:
            job.check()
            _check_count(len(found))
    if len(found) == 1 and isinstance(found[0], Model):
        found[0].is_alone = True


def _check_count(models: int) -> None:
    if models > limits.MAX_MODELS:
        raise limits.TooLarge(
            f"There are more models than the limit of {limits.MAX_MODELS:,}. Load them in parts."
        )


def _without_models(source: Source, head: bytes, is_named: bool) -> list[_Found]:
    if kinds.holds_scores(source, head):
        return [_Neighbour(source, True)]
    if kinds.is_ordinary(source, is_named):
        return [_Neighbour(source, False)]
    if not head.strip():
        raise BadFile("It is empty.")
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):  # as PowerShell's > writes it
        raise BadFile("It is UTF-16 text. Save it as UTF-8.")
    if b"\0" in head:
        raise BadFile("It is a binary file, of no kind that holds structures.")
    raise BadFile(_NO_MODELS)


def _collect(found: list[_Found], named: set[str], reading: Reading, job: Job) -> None:
    """Sort what was found into `reading`, and read the trajectories among it."""
    sources = [each.record.source for each in found if isinstance(each, Model)]
    beside = cache(files_beside)
    for folder in dict.fromkeys(source.folder for source in sources if source.path in named):
        reading.side_files |= {
            each.path: each for each in beside(folder) if is_side_file(each.path)
        }
    others = [each.source for each in found if isinstance(each, _Neighbour)]
    for each in found:
        if isinstance(each, Model) and each.is_collapsed:
            reading.skipped.append(each.skipped(COLLAPSED))
        elif isinstance(each, Model):
            reading.models.append(each)
        elif isinstance(each, Skipped):
            reading.skipped.append(each)
        elif isinstance(each, _Neighbour):
            if each.holds_scores:
                reading.side_files[each.source.path] = each.source
        else:
            on_disk = beside(each.source.folder) if each.source.path in named else []
            neighbours = list(dict.fromkeys([*others, *sources, *on_disk]))
            _collect(_read_frames(each, neighbours, job), set(), reading, job)
    _check_count(len(reading.models))


def _read_frames(trajectory: _Trajectory, neighbours: list[Source], job: Job) -> list[_Found]:
    found: list[_Found] = []
    try:
        _take(trajectory.read(trajectory.source, neighbours), found, job)
    except (Problem, OSError) as error:
        found.append(_skipped(trajectory.source, error))
    return found
