"""The fast way through a folder of PDB files that hold one sound model each.

Python hands its lock over at every system call, and for small files that costs threads all they
gain. Here one kernel opens, reads and scans a few megabytes of files without it.
"""

import os
import threading
from collections.abc import Callable, Sequence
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
        models, done = {}, 0
        while done < len(sources):
            facts = np.zeros((len(sources) - done, 6), np.int64)
            count = _read_and_scan(
                paths, starts[done:], _MODE, buffer, table.labels, table.values, facts
            )
            with self._in_python:
                for source, fact in zip(sources[done:], facts[:count].tolist(), strict=False):
                    if fact[1] and (model := self._model(source, buffer.data, table, *fact)):
                        models[source] = model
            done += count
        return models

    def _model(
        self,
        source: Source,
        buffer: memoryview,
        table: AtomTable,
        start: int,
        size: int,
        first: int,
        last: int,
        row: int,
        count: int,
    ) -> Model | None:
        text = buffer[start : start + size]
        header = text[:first].tobytes()
        try:
            protein = protein_by_names(table.labels[row : row + count])
        except Problem:
            return None
        if protein is None or self._is_other_kind(header):
            return None
        record = Record(source, 0, size, xxh3_64_intdigest(text), pdb.decode)
        ca, b_values = protein.alpha_carbons(table.values[row : row + count])
        scores = score_line(header + text[last:])
        return Model(
            record, protein.residues, ca, "", b_values, scores, pdb.origin_of(header), True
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
    atoms' lines begin and end, and its first row and count of C-alphas.
    """
    used = row = int(np.int64(0))  # plain constants would have the scanner compiled twice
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
            for column, fact in enumerate((used, size, first, last, row, count)):
                facts[index, column] = fact
            used, row = used + size, row + count
    return len(starts)
