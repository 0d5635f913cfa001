"""The chosen models as a list of tags, or as a silent file of their own records."""

from collections.abc import Iterator, Sequence

from decoygui.arrays import Ints
from decoygui.io.models import GENERATED_REMARK
from decoygui.io.output import CannotWrite
from decoygui.jobs.job import Job, Notice
from decoygui.originals import Original
from decoygui.pool import Pool

Chosen = Sequence[tuple[Pool, Ints]]  # each pool's rows, best first

_SILENT = ".out"


class RepeatedTags(Notice):
    pass


def original_of(pool: Pool, row: int) -> Original | None:
    """Generated decoys keep their label, which a file of many may hold only once."""
    original = pool.originals.record(row) if pool.originals else None
    if original is None or not pool.generated or original.ending == ".cif":
        return original
    if GENERATED_REMARK in original.header + original.body:
        return original
    return original._replace(header=original.header + GENERATED_REMARK + b"\n")


def tag_lines(chosen: Chosen, job: Job) -> Iterator[str]:
    """A silent record's tag, as Rosetta's ``-in:file:tagfile`` takes it; else the model's name."""
    for pool, row in _each(chosen, job):
        name = pool.models[row]
        original = None if name.endswith((".pdb", ".cif")) else original_of(pool, row)
        is_silent = original is not None and original.ending == _SILENT
        yield _tag(original) if original and is_silent else " ".join(name.splitlines())


def silent_pieces(chosen: Chosen, job: Job) -> Iterator[bytes]:
    """The records byte for byte. A header comes again wherever it changes."""
    header, tags = None, []
    for pool, row in _each(chosen, job):
        original = original_of(pool, row)
        if original is None or original.ending != _SILENT:
            raise CannotWrite(
                f"There is no silent record of {pool.models[row]} to copy. "
                "Write the models to a folder instead."
            )
        if original.header != header:
            yield (header := original.header)
        yield original.body if original.body.endswith(b"\n") else original.body + b"\n"
        tags.append(_tag(original))
    if len(set(tags)) < len(tags):
        job.publish(RepeatedTags("Some of the copied records have the same tag."))


def _tag(original: Original) -> str:
    return original.body.partition(b"\n")[0].split()[-1].decode(errors="replace")


def _each(chosen: Chosen, job: Job) -> Iterator[tuple[Pool, int]]:
    for pool, rows in chosen:
        for row in rows.tolist():
            yield pool, row
            job.advance()
