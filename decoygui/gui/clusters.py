"""The table of clusters."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QPushButton

from decoygui.geometry.cluster_settings import RMSD, ClusterSettings
from decoygui.gui import analysis
from decoygui.gui.controls import NO_POOL, Choice, ShortLabel, allow, read_number, row_of, tooltip
from decoygui.gui.open_pool import Result
from decoygui.gui.panel import Panel
from decoygui.gui.records import Record, RecordTable
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool

_HEADINGS = {
    "cluster": "Numbered from the largest. Click a row to select its members.",
    "size": "How many models it has, copies included.",
    "spread": "The mean distance from its representative to the other members.",
    "best score": "The highest score among its members.",
    "best model": "The member with that score.",
    "representative": "The member at its centre.",
}


class ClustersPanel(Panel):
    topics = ("cluster", "cluster table")

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        space, radius = (each.help for each in ClusterSettings.declared())
        self.space = Choice(space, 9)
        self.radius = QLineEdit(placeholderText="automatic")
        self.radius.setToolTip(tooltip(radius))
        self.radius.setMaximumWidth(90)
        self.start = QPushButton("Cluster")
        self.summary = ShortLabel(tone="muted")
        self.table = RecordTable(_HEADINGS, "best model", "representative")
        self._listed: Pool | None = None
        controls = row_of("By", self.space, "Radius", self.radius, self.start, self.summary)
        self.body.addLayout(controls)
        self.body.addWidget(self.table, 1)
        self.setFocusProxy(self.table)
        self.start.clicked.connect(self._cluster)
        self.radius.returnPressed.connect(self._cluster)
        self.table.chosen.connect(self._select)
        self.refresh_on(self.state.pool_changed)

    def refresh(self) -> None:
        entry, pool = self.state.current, self.state.pool
        spaces = [RMSD, *(pool.embeddings if pool is not None else ())]
        self.space.offer(spaces, self.space.currentText())
        allow(self.start, "" if entry else NO_POOL, "Group the models again.")
        if entry is None or pool is None or "cluster" not in pool.columns:
            self._listed = None
            self.summary.setText("")
            self.table.empty_text = "There are no clusters yet."
            self.table.fill([])
            return
        caveat, how = self.state.caveat(Result.CLUSTERS), pool.column("cluster").origin
        self.summary.say(f" {caveat or how}", "warning" if caveat else "muted")
        if pool is not self._listed:
            self._listed, self.table.empty_text = pool, "Listing the clusters…"
            self.bench.lookups.submit(
                "Listing the clusters",
                lambda job: _records(pool, job),
                self.table.fill,
                topic="cluster table",
            )

    def _cluster(self) -> None:
        radius = read_number(self.radius.text(), np.inf)
        if radius is None or radius < 0:
            self.problem.say("The radius is a number, such as 2.5. Leave it empty for automatic.")
        elif self.state.current is not None:
            settings = ClusterSettings(
                self.space.currentText(), None if radius == np.inf else radius
            )
            analysis.cluster(self.bench, self.state.current, settings)

    def _select(self, record: Record) -> None:
        pool = self.state.pool
        if pool is not None and "cluster" in pool.columns:
            self.state.select(np.flatnonzero(pool["cluster"] == record[0]))


def _records(pool: Pool, job: Job) -> list[Record]:
    from decoygui.workflows.cluster import cluster_table

    table = cluster_table(pool)[[name.replace(" ", "_") for name in _HEADINGS]]
    return list(table.itertuples(index=False, name=None))
