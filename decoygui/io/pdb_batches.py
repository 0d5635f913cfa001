"""The fast way through a folder of PDB files that hold one sound model each.

Python hands its lock over at every system call, and for small files that costs threads all they
gain. Here one kernel opens, reads and scans a few megabytes of files without it.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numba import types
from xxhash import xxh3_64_intdigest

from decoygui.arrays import Bytes, Floats, Ints
from decoygui.io import pdb
from decoygui.io.atom_table import AtomTable, protein_by_names
from decoygui.io.models import Model, Record
from decoygui.io.pdb_scanner import NEEDED_COLUMNS, OPEN, scan
from decoygui.io.scores.remarks import score_line
from decoygui.io.sources import WINDOW, Source
from decoygui.kernels import kernel
from decoygui.problems import Problem

_BUFFER = 4 * WINDOW
_MODE = np.frombuffer(b"rb\0", np.uint8)
_POINTER = types.intp
_fopen: Any = types.ExternalFunction("fopen", _POINTER(_POINTER, _POINTER))
_fread: Any = types.ExternalFunction(
    "fread", types.intp(_POINTER, types.intp, types.intp, _POINTER)
)
_ferror: Any = types.ExternalFunction("ferror", types.intc(_POINTER))
_fclose: Any = types.ExternalFunction("fclose", types.intc(_POINTER))


class PdbBatches:
    """Shared by the threads of one load."""

    def __init__(self, is_other_kind: Callable[[bytes], bool]) -> None:
        """`is_other_kind` judges the text before the atoms: an archive can hold them too."""
        self._is_other_kind = is_other_kind
        self._room = threading.local()
        self._in_python = threading.Lock()  # taking turns is faster than contending

    def read(self, sources: Sequence[Source]) -> dict[Source, Model]:
        """The models of the plain files that are that simple. Others need the general readers."""
        if not sources:
            return {}
        if not hasattr(self._room, "buffer"):
            self._room.buffer = np.empty(_BUFFER, np.uint8)
            # Only `fread` writes to it. Like bytes, it then needs no second build of the scanner.
            self._room.buffer.flags.writeable = False
            self._room.table = AtomTable.with_room(_BUFFER // NEEDED_COLUMNS, all_atoms=True)
        buffer, table = self._room.buffer, self._room.table
        paths = np.frombuffer(
            os.fsencode("\0".join([each.file for each in sources]) + "\0"), np.uint8
        )
        starts = np.append(0, np.flatnonzero(paths == 0)[:-1] + 1)
        models: dict[Source, Model] = {}
        done = 0
        while done < len(sources):
            facts = np.zeros((len(sources) - done, 7), np.int64)
            count = _read_and_scan(
                paths, starts[done:], _MODE, buffer, table.labels, table.values, facts
            )
            with self._in_python:
                models.update(self._models(sources[done:], facts[:count], buffer.data, table))
            done += count
        return models

    def _models(
        self, sources: Sequence[Source], facts: Ints, buffer: memoryview, table: AtomTable
    ) -> Iterator[tuple[Source, Model]]:
        protein, remarks = None, None
        for source, fact in zip(sources, facts.tolist(), strict=False):
            start, size, first, last, row, count, is_like_last = fact
            if not size:
                continue
            if not is_like_last:
                protein = None
                with suppress(Problem):
                    protein = protein_by_names(table.labels[row : row + count])
            text = buffer[start : start + size]
            header, trailer = text[:first].tobytes(), text[last:].tobytes()
            if (header, trailer) != remarks:
                remarks, is_other = (header, trailer), self._is_other_kind(header)
                scores, origin = score_line(header + trailer), pdb.origin_of(header)
            if protein is not None and not is_other:
                record = Record(source, 0, size, xxh3_64_intdigest(text), pdb.decode)
                ca, b_values = protein.alpha_carbons(table.values[row : row + count])
                yield (
                    source,
                    Model(record, protein.residues, ca, "", b_values, scores, origin, True),
                )


@kernel
def _read_and_scan(
    paths: Bytes,
    starts: Ints,
    mode: Bytes,
    buffer: Bytes,
    labels: Ints,
    values: Floats,
    facts: Ints,
) -> int:
    """Go through files until the buffer is full, and return how many.

    A file of one sound model gets a row of `facts`: its start and size in the buffer, where its
    atoms' lines begin and end, its first row and count of C-alphas, and whether they have the
    labels of the last such file's.
    """
    # Plain constants would have the scanner compiled twice.
    used = row = last_row = int(np.int64(0))
    for index in range(len(starts)):
        if used + WINDOW > len(buffer):
            return index
        file = _fopen(paths.ctypes.data + starts[index], mode.ctypes.data)
        if not file:
            continue
        size = _fread(buffer.ctypes.data + used, 1, WINDOW, file)
        is_whole = size < WINDOW and not _ferror(file)
        _fclose(file)
        if not is_whole:
            continue
        data, every_atom = buffer[used : used + size], bool(np.bool_(False))
        first, last, end, count, state = scan(
            data, int(np.int64(0)), every_atom, labels[row:], values[row:]
        )
        if count and state <= OPEN and scan(data, end, every_atom, labels[:0], values[:0])[0] < 0:
            differences = count ^ (row - last_row)
            for at in range(0 if differences else count):
                for column in range(labels.shape[1]):
                    differences |= labels[row + at, column] ^ labels[last_row + at, column]
            found = used, size, first, last, row, count, np.int64(differences == 0)
            for column, fact in enumerate(found):
                facts[index, column] = fact
            used, last_row, row = used + size, row, row + count
    return len(starts)
