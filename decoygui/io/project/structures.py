"""Saving and opening what a pool's files hold beyond C-alphas."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np
from xxhash import xxh3_128_digest

from decoygui.arrays import Floats, Ints
from decoygui.io.extending import Joined, loads_of
from decoygui.io.models import Identity, SourceChanged
from decoygui.io.project.archive import Facts, Reader, Writer
from decoygui.io.project.kept import PARTS, KeptOriginals
from decoygui.io.project.packing import pack_atoms, pack_pae, pack_record
from decoygui.io.project.revisiting import followed
from decoygui.io.rereading import FileOriginals
from decoygui.jobs.job import Job, Notice
from decoygui.originals import Excerpt, Originals
from decoygui.pool import Pool
from decoygui.problems import Problem

_BATCH_RESIDUES = 10_000
_NO_FILE = ("", 0, 0)

_Place = tuple[Originals | None, int]  # the load that a model came with, and its row there


class FilesHaveGone(Notice):
    pass


class Donors:
    """Models that are packed already. Copying them is quick, and works after their files go."""

    def __init__(self, pools: Iterable[Pool]) -> None:
        self._places: dict[bytes, tuple[KeptOriginals, int]] = {}
        loads = dict.fromkeys(load for pool in pools for load in loads_of(pool.originals))
        for kept in (load for load in loads if isinstance(load, KeptOriginals)):
            for row in filter(kept.parts["atoms"].has, range(len(kept.ca))):
                key = _key(kept.sequence, kept.ca[row], kept.identities[row])
                if key not in self._places or kept.holds_whole(row):
                    self._places[key] = kept, row

    def of(
        self, pool: Pool, identities: Sequence[Identity]
    ) -> dict[int, tuple[KeptOriginals, int]]:
        pairs = zip(pool.ca, identities, strict=True) if self._places else ()
        keys = (_key(pool.residues.sequence, *pair) for pair in pairs)
        return {row: self._places[key] for row, key in enumerate(keys) if key in self._places}


def write_structures(
    writer: Writer, pool: Pool, chosen: Ints | None, donors: Donors, job: Job
) -> Facts:
    """Every model's atoms, and the records of the `chosen` rows and of those kept before.

    With no `chosen` at all, no decoy file is read, and only what the donors have is stored.
    """
    places = _places(pool.originals, len(pool))
    identities = [_identity(*place) for place in places]
    donated = donors.of(pool, identities)
    whole = {row: place for row, place in donated.items() if place[0].holds_whole(place[1])}
    unread = [] if chosen is None else [r for r in range(len(pool)) if r not in donated]
    were_kept = [row for row in unread if _was_kept(*places[row])]
    wanted = [] if chosen is None else sorted({*chosen.tolist(), *were_kept} - whole.keys())
    job.advance(len(pool) - len(unread))

    def part(name: str, fresh: Iterator[tuple[int, bytes]]) -> Iterator[bytes]:
        """`fresh` has some of the rows, in order."""
        copies, (due, blob) = donated if name == "atoms" else whole, next(fresh, (-1, b""))
        for row in range(len(pool)):
            if row == due:
                job.check()
                saved[name].add(row)
                yield blob
                due, blob = next(fresh, (-1, b""))
            else:
                yield copies[row][0].parts[name][copies[row][1]] if row in copies else b""

    def store(name: str, fresh: Iterator[tuple[int, bytes]]) -> None:
        facts[name] = writer.blobs(part(name, fresh), compress=name != "atoms")

    facts: Facts = {}
    saved: dict[str, set[int]] = {name: set() for name in PARTS}
    store("atoms", _atoms(pool, unread, job))
    own, rows = pool.originals, _reachable(wanted, places)
    store("records", _each(rows, lambda row: pack_record(own.record(row) if own else None)))
    rows = sorted(saved["records"])
    store("paes", _each(rows, lambda row: pack_pae(own.pae(row) if own else None)))
    if lost := len(unread) - len(saved["atoms"]):
        job.publish(_gone(pool, lost, "C-alphas"))
    elif lost := len(wanted) - len(rows):
        job.publish(_gone(pool, lost, "coordinates"))

    loads, known = loads_of(pool.originals), set(identities)
    identities += [each for load in loads for each in load.identities if each not in known]
    paths, starts, digests = zip(*identities, strict=True)
    return facts | {
        "paths": writer.array(np.array(paths, object)),
        "starts": writer.array(np.array(starts, np.int64)),
        "digests": writer.array(np.array(digests, np.uint64)),
        "imported": [name for load in loads for name in load.imported],
    }


def read_structures(reader: Reader, facts: Facts, pool: Pool, folder: str) -> KeptOriginals:
    """`folder` is where the project lies now."""
    paths, starts, digests = (
        reader.array(facts[name]).tolist() for name in ("paths", "starts", "digests")
    )
    paths = followed(paths, reader.manifest["folder"], folder)
    return KeptOriginals(
        pool.residues.sequence,
        pool.ca,
        pool.mask,
        list(zip(paths, starts, digests, strict=True)),
        tuple(facts["imported"]),
        {name: reader.blobs(facts[name], len(pool)) for name in PARTS},
        reader.scratch,
    )


def _places(originals: Originals | None, count: int) -> list[_Place]:
    if isinstance(originals, Excerpt):
        whole = _places(originals.whole, int(originals.rows.max()) + 1)
        return [whole[row] for row in originals.rows.tolist()]
    if isinstance(originals, Joined):
        earlier, added = originals.earlier, originals.added
        return _places(earlier.originals, len(earlier)) + _places(added, len(added.records))
    return [(originals, row) for row in range(count)]


def _identity(load: Originals | None, row: int) -> Identity:
    return load.identities[row] if isinstance(load, FileOriginals | KeptOriginals) else _NO_FILE


def _was_kept(load: Originals | None, row: int) -> bool:
    return isinstance(load, KeptOriginals) and load.holds_whole(row)


def _reachable(rows: list[int], places: list[_Place]) -> list[int]:
    """Without those for which a project would quietly give no record."""
    asked: dict[KeptOriginals, dict[int, int]] = {}
    for row in rows:
        load, at = places[row]
        if isinstance(load, KeptOriginals) and not load.holds_whole(at):
            asked.setdefault(load, {})[row] = at
    gone = {
        row
        for load, own in asked.items()
        for row, source in zip(own, load.files.find(list(own.values())), strict=True)
        if source is None
    }
    return [row for row in rows if row not in gone]


def _atoms(pool: Pool, rows: list[int], job: Job) -> Iterator[tuple[int, bytes]]:
    """The rows whose files can be read, each with its packed atoms."""

    def packed(batch: list[int]) -> list[bytes]:
        return pack_atoms(pool.atoms(np.array(batch)), pool.ca[batch])

    size = max(1, _BATCH_RESIDUES // len(pool.residues))
    for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
        try:
            yield from zip(batch, packed(batch), strict=True)
        except SourceChanged:
            yield from _each(batch, lambda row: packed([row])[0])
        job.advance(len(batch))


def _each(rows: list[int], read: Callable[[int], bytes]) -> Iterator[tuple[int, bytes]]:
    """A file that cannot be read must not keep the user's work from being saved."""
    for row in rows:
        with suppress(Problem):
            yield row, read(row)


def _key(sequence: str, ca: Floats, identity: Identity) -> bytes:
    return xxh3_128_digest(b"%d %s " % (identity[2], sequence.encode()) + ca.tobytes())


def _gone(pool: Pool, count: int, kept: str) -> FilesHaveGone:
    return FilesHaveGone(
        f"The files of {count:,} of the models of {pool.name} have gone or changed, so the project "
        f"has only their {kept}. Put the files back and save again to add the rest."
    )
