"""The open pools, and what the current one is made of."""

from PySide6.QtWidgets import QLineEdit, QSizePolicy

from decoygui.gui import analysis, inputs
from decoygui.gui.controls import (
    Label,
    ShortLabel,
    allow,
    menu_button,
    row_of,
    tool_button,
    tooltip,
)
from decoygui.gui.dialogs import show_text
from decoygui.gui.open_pool import OpenPool, Result
from decoygui.gui.panel import Panel
from decoygui.gui.records import RecordTable
from decoygui.gui.shell.commands import Commands
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.wording import counted

_MOST_REASONS = 5000
_RESIDUES = (
    "Use only these residues in the superposition, the landscape and the scores: a range such as "
    "10-80, a chain such as A, several such as A:5-60,B, or plddt>70 to leave out unsure tails. "
    "Press Enter to apply."
)


class PoolsPanel(Panel):
    topics = ("add", "join", "native", "residues")

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        do = self._commands = Commands(bench, self)
        self.table = RecordTable({"pool": "", "models": "", "residues": ""}, "pool")
        self.table.setMinimumHeight(64)
        self.table.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.table.chosen.connect(lambda record: self.state.show(record[-1]))
        self.add = menu_button("plus", "Add models or scores to this pool", "Add")
        menu = self.add.menu()
        menu.addAction("Folder of Models…", do.add_folder)
        menu.addAction("Model Files…", do.add_files)
        menu.addAction("Table of Scores…", do.join_table)
        self.skipped = tool_button(
            "alert-outline", "See each file and why", self._show_skipped, " "
        )
        self.remove = tool_button("close", "Close this pool", bench.closing_wanted.emit)

        self.generated = Label(tone="muted", wrap=True)
        self.native = ShortLabel()
        self.match = tool_button("format-columns", "", self.show_match)
        self.choose = tool_button(
            "folder-open-outline", "Choose the native's file", do.choose_native
        )
        self.offer = Label(tone="warning", wrap=True)
        self.accept = tool_button("check", "Use it as the native", self._accept, "Use")
        self.residues = QLineEdit(placeholderText="all, or such as 10-80")
        self.residues.setToolTip(tooltip(_RESIDUES))
        self.residues.setAccessibleName("Residues")
        self.residues.returnPressed.connect(self._select_residues)
        self.outdated = Label(tone="warning", wrap=True)
        self.update_all = tool_button("refresh", "Compute it again", self._update, "Update")
        self._described: tuple[OpenPool | None, str] = (None, "")

        self.body.removeWidget(self.problem)
        self.body.addWidget(self.table, 1)
        self.body.addLayout(row_of(self.add, self.skipped, None, self.remove))
        self.body.addWidget(self.generated)
        for parts in (
            ("Native", self.native, self.match, self.choose),
            (self.offer, self.accept),
            ("Residues", self.residues),
            (self.outdated, self.update_all),
        ):
            row = row_of(*parts)
            row.setSpacing(6)
            row.setStretch(isinstance(parts[0], str), 1)
            self.body.addLayout(row)
        self.body.addWidget(self.problem)
        self.refresh_on(self.state.pools_changed, self.state.pool_changed, bench.jobs.ended)

    def refresh(self) -> None:
        entry, skipped = self.state.current, self.state.skipped
        self.table.fill(
            [(e.pool.name, len(e.pool), len(e.pool.residues), e) for e in self.state.pools],
            lambda record: record[-1] is entry,
        )
        self.skipped.setVisible(bool(skipped))
        self.skipped.setText(f"{len(skipped):,} skipped")
        for control in (self.add, self.remove, self.choose, self.residues):
            control.setEnabled(entry is not None)
        pool = entry.pool if entry else None
        native = pool.native if pool is not None else None
        generated = "Generated from a native: no evidence of how well a method selects."
        self.generated.say(generated if pool is not None and pool.generated else "")
        self.native.say(native.name if native else "not set", "text" if native else "muted")
        allow(self.match, "" if native else "The pool has no native.", "See how its residues match")
        offered = entry.offered_native if entry else None
        self.offer.say(f"{offered} looks like the native." if offered else "")
        self.accept.setVisible(bool(offered))
        if self._described != (entry, selection := pool.selection if pool is not None else ""):
            self._described = (entry, selection)
            self.residues.setText(selection)
            self.problem.say("")
        busy = any(request.entry is entry for request in self.bench.jobs.requests)
        stale = entry.outdated if entry and not busy else {}
        self.outdated.say(f"Out of date: {', '.join(stale)}." if stale else "")
        self.outdated.setToolTip(tooltip("; ".join(set(stale.values())).capitalize()))
        self.update_all.setVisible(bool(stale))

    def show_match(self) -> None:
        if (pool := self.state.pool) is not None:
            self.bench.lookups.submit(
                "Describing the match",
                lambda job: _match_of(pool, job),
                lambda text: show_text(self, "The Native's Match", text),
                topic="native",
            )

    def _show_skipped(self) -> None:
        skipped = self.state.skipped
        lines = [f"{each.source}\n    {each.reason}" for each in skipped[:_MOST_REASONS]]
        if len(skipped) > _MOST_REASONS:
            lines.append("The command decoygui inspect lists the rest.")
        show_text(self, f"{counted(len(skipped), 'File')} Skipped", "\n".join(lines))

    def _accept(self) -> None:
        if self.state.current is not None:
            self._commands.use_as_native(self.state.current.offered_native)

    def _select_residues(self) -> None:
        text = self.residues.text().strip()
        if self.state.current is not None:
            inputs.select_residues(self.bench, self.state.current, "" if text == "all" else text)

    def _update(self) -> None:
        if entry := self.state.current:
            if entry.outdated.keys() - {Result.TRAINING}:
                analysis.follow_up(self.bench, [entry])
            if Result.TRAINING in entry.outdated:
                analysis.train(self.bench, entry)
            self.refresh_soon()


def _match_of(pool: Pool, job: Job) -> str:
    from decoygui.workflows.compare import describe_match

    return describe_match(pool)
