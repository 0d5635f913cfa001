"""Every score of the pool against the native."""

from typing import TYPE_CHECKING

import numpy as np

from decoygui.columns import Role
from decoygui.gui.colouring import colour_numbers, rgba
from decoygui.gui.controls import Choice, ShortLabel, allow, row_of, titled
from decoygui.gui.landscape.scatter import Scatter
from decoygui.gui.panel import Panel
from decoygui.gui.records import Record, RecordTable
from decoygui.gui.scorers.scores import REPEATS
from decoygui.gui.stacking import side_by_side
from decoygui.gui.theme import colours
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.workflows.agreement import Agreement

_HEADINGS = {
    "column": "Click a row to plot it. Each method under Rank by leaves its own column here.",
    "Pearson": "Its correlation with the label. Positive means useful, for an energy too.",
    "Spearman": "The same, for the order alone.",
    "loss": "How much worse its top pick is than the best model, by the label.",
    "models": "How many have both values.",
}
_NO_LABEL = "To judge the scores, set the native (Pool menu) or join a table of labels."
_GENERATED = " Generated decoys are no evidence of how well a score selects."


class ScoresPanel(Panel):
    topics = ("agreement",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.label = Choice()
        self.caution = ShortLabel(tone="muted")
        self.table = RecordTable(_HEADINGS, "column")
        self.scatter = Scatter("score against label", self.state)
        self.scatter.key.setFixedWidth(0)
        self.scatter.key.hide()
        self._judged: tuple[Pool | None, str] = (None, "")
        self._score = "score"
        self._framed: tuple[Pool | None, str, str] = (None, "", "")
        self.body.addLayout(row_of("Against", self.label, self.caution))
        self.body.addWidget(side_by_side({self.table: 6, self.scatter: 5}), 1)
        self.setFocusProxy(self.table)
        self.table.chosen.connect(self._choose)
        self.scatter.hovered.connect(self._describe)
        state = self.state
        self.refresh_on(state.visible_changed, state.selection_changed, state.marks_changed)
        self.refresh_on(self.label.activated)

    def refresh(self) -> None:
        pool = self.state.pool
        columns = pool.columns.values() if pool is not None else ()
        labels = [each.name for each in columns if each.role is Role.LABEL and each.is_numeric]
        label = self.label.offer(labels, self.label.currentText(), "gdt_ts")
        allow(self.label, "" if labels else _NO_LABEL, "What the scores are judged against")
        self._describe(None)
        if pool is None or not labels:
            self._judged, self.table.empty_text = (None, ""), _NO_LABEL
            self._framed = (None, "", "")
            self.table.fill([])
            self.scatter.say(" ")
            return
        if self._judged != (pool, label):
            self._judged, self.table.empty_text = (pool, label), "Judging the scores…"
            self.bench.lookups.submit(
                "Judging the scores",
                lambda job: _agreements(pool, label, job),
                self._list,
                topic="agreement",
            )
        self._plot(pool, label)

    def _list(self, found: "list[Agreement]") -> None:
        found = [each for each in found if each.score not in REPEATS]
        records = [(a.score, a.pearson, a.spearman, a.loss, a.models) for a in found]
        self.table.empty_text = "No score can be compared with this label."
        self.table.fill(records, lambda record: record[0] == self._score)

    def _describe(self, row: int | None) -> None:
        pool = self.state.pool
        if pool is not None and row is not None and row < len(pool):
            self.caution.setText(f" {pool.models[row]}")
        else:
            self.caution.setText(_GENERATED if pool is not None and pool.generated else "")

    def _choose(self, record: Record) -> None:
        self._score = record[0]
        self.refresh_soon()

    def _plot(self, pool: Pool, label: str) -> None:
        if self._score not in pool.columns:
            self.scatter.say("Click a score to plot it.")
            return
        x, y = pool.column(label), pool.column(self._score)
        plain = colour_numbers(np.zeros(len(pool)))
        plain.palette[:] = rgba([colours().accent])
        self.scatter.say("")
        self.scatter.name = f"{pool.name} {y.name} against {x.name}"
        self.scatter.place(x.values, y.values)
        self.scatter.colour("", plain)
        self.scatter.mark()
        self.scatter.label_axes(titled(x), titled(y))
        if self._framed != (pool, x.name, y.name):
            self._framed = (pool, x.name, y.name)
            self.scatter.fit()


def _agreements(pool: Pool, label: str, job: Job) -> "list[Agreement]":
    from decoygui.workflows.agreement import agreements

    return agreements(pool, label, job)
