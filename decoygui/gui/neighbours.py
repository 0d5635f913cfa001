"""The models that are most like the current one."""

import numpy as np
from PySide6.QtWidgets import QPushButton, QSpinBox

from decoygui.geometry.cluster_settings import RMSD
from decoygui.gui.controls import NO_POOL, Choice, ShortLabel, allow, row_of
from decoygui.gui.panel import Panel
from decoygui.gui.records import Record, RecordTable
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool

_HEADINGS = {
    "distance": "In angstroms of RMSD, or in the embedding's units.",
    "rank": "",
    "score": "",
    "cluster": "",
    "model": "Click a row to see it beside the model that it is near.",
}


class NeighboursPanel(Panel):
    topics = ("neighbours",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.count = QSpinBox(minimum=1, maximum=500, value=10)
        self.count.setAccessibleName("How many")
        self.space = Choice("Where distances are measured", 9)
        self.centre = ShortLabel()
        self.select = QPushButton("Select These")
        self.table = RecordTable(_HEADINGS, "model")
        self.table.empty_text = "The models nearest to the current one appear here."
        self._asked: tuple[Pool, int, int, str] | None = None
        self._browsing: int | None = None  # a neighbour that was clicked does not become the centre
        controls = row_of(self.count, "nearest by", self.space, "to", self.centre, self.select)
        self.body.addLayout(controls)
        self.body.addWidget(self.table, 1)
        self.setFocusProxy(self.table)
        self.table.chosen.connect(self._browse)
        self.select.clicked.connect(self._select_all)
        self.refresh_on(self.state.selection_changed, self.count.valueChanged, self.space.activated)

    def refresh(self) -> None:
        pool, row = self.state.pool, self.state.shown_row
        allow(self.select, NO_POOL if pool is None else "", "With their centre.")
        if pool is None:
            self._asked = None
            self.centre.setText("")
            self.table.fill([])
            return
        if self._asked and self._asked[0].models is pool.models and row == self._browsing:
            row = self._asked[1]
        else:
            self._browsing = None
        space = self.space.offer([RMSD, *pool.embeddings], self.space.currentText())
        asked = (pool, row, self.count.value(), space)
        if asked != self._asked:
            self._asked = asked
            self.centre.setText(pool.models[row])
            self.bench.lookups.submit(
                "Finding neighbours",
                lambda job: _records(*asked, job),
                self.table.fill,
                topic="neighbours",
            )

    def _browse(self, record: Record) -> None:
        if self._asked is not None and self._asked[0] is self.state.pool:
            self._browsing = record[-1]
            self.state.select([self._asked[1], record[-1]], record[-1])

    def _select_all(self) -> None:
        if self._asked is not None and self._asked[0] is self.state.pool:
            centre = self._asked[1]
            self.state.select([centre, *(record[-1] for record in self.table.records)], centre)


def _records(pool: Pool, row: int, count: int, space: str, job: Job) -> list[Record]:
    from decoygui.workflows.cluster import neighbours

    rows, distances = neighbours(pool, row, count, space, job)
    empty = np.full(len(rows), np.nan)
    facts = [pool[name][rows] if name in pool.columns else empty for name in list(_HEADINGS)[1:-1]]
    return list(zip(distances, *facts, pool.models[rows], rows.tolist(), strict=True))
