"""Fetching reconstructions from the training process, one at a time."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from decoygui.arrays import Floats
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.request import Request
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.workflows.train import Training

TOPIC = "reconstruct"
_AHEAD = 32  # models of the next and the previous ranks come along, so that stepping is instant


class Reconstructions(QObject):
    arrived = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._jobs = bench.jobs
        self._known: dict[int, Floats] = {}
        self._request: Request | None = None
        self._asked: int | None = None  # a row that failed or was cancelled is not asked for again
        self._jobs.ended.connect(self._ended)
        bench.state.pool_changed.connect(self._forget)

    @property
    def busy(self) -> bool:
        return self._request is not None

    def get(self, entry: OpenPool, row: int) -> Floats | None:
        """(residues, 3) C-alphas, NaN where the model knows none; or None until they arrive."""
        training, pool = entry.training, entry.pool
        assert training is not None
        # A running request is left to finish: cancelling it could cost the worker its Keras.
        if row not in self._known and row != self._asked and not self.busy:
            rows, known, self._asked = _around(pool, row), self._known, row

            def keep(ca: Floats) -> None:
                known.clear()
                known.update(zip(rows, ca, strict=True))
                self._asked = None

            self._request = self._jobs.submit(
                f"Reconstruct {pool.models[row]}",
                lambda job: _reconstruct(training, pool.take(np.array(rows)), job),
                keep,
                entry=entry,
                topic=TOPIC,
            )
        return self._known.get(row)

    def _forget(self) -> None:
        self._known, self._asked = {}, None  # a late answer goes to the old dictionary

    def _ended(self, request: Request) -> None:
        if request is self._request:
            self._request = None
            self.arrived.emit()


def _reconstruct(training: "Training", pool: Pool, job: Job) -> Floats:
    """The pool's residues may have changed since the training."""
    positions = training.model.frame.positions_in(pool)
    ca = np.full(pool.ca.shape, np.nan, np.float32)
    ca[:, positions[positions >= 0]] = training.model.reconstruct(pool, job)[:, positions >= 0]
    return ca


def _around(pool: Pool, row: int) -> list[int]:
    places = pool["rank"] if "rank" in pool.columns else np.arange(len(pool))
    return [row, *np.flatnonzero(np.abs(places - places[row]) <= _AHEAD)[: 3 * _AHEAD].tolist()]
