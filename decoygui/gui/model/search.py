"""Searching a grid of autoencoders, and taking one of them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtWidgets import QPushButton

from decoygui.caches import cache_folder
from decoygui.embedding.grid import PAPER_GRID, BadGrid, Grid, SearchSettings, read_grid
from decoygui.gui import analysis, exporting
from decoygui.gui.command_lines import options_for
from decoygui.gui.controls import NO_POOL, Choice, Label, allow, popup_button, row_of, tool_button
from decoygui.gui.files import ask_to_open, ask_to_save
from decoygui.gui.form import SettingsForm
from decoygui.gui.model.grid_picker import PRESETS, GridPicker
from decoygui.gui.model.search_table import SearchTable
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.panel import Panel
from decoygui.gui.request import Request
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job, Notice
from decoygui.pool import Pool
from decoygui.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame

    from decoygui.embedding.search import Row

_CUSTOM, _FILE = "Custom", "From a file…"


@dataclass
class _Search:
    grid: Grid
    settings: SearchSettings
    models: object  # the C-alphas that were searched
    rows: dict[int, "Row"] = field(default_factory=dict)

    @property
    def unfinished(self) -> bool:
        ended = [row for row in self.rows.values() if row.status not in ("running", "stopped")]
        return len(ended) < len(self.grid)


def _journal_of(pool: Pool) -> Path:
    """One for each set of models, so that a search resumes even after the window was closed."""
    from xxhash import xxh3_64_hexdigest

    folder = cache_folder() / version("decoygui") / "searches"
    return folder / f"{xxh3_64_hexdigest(pool.ca.ravel().data)}.journal"


class SearchPanel(Panel):
    topics = ("search",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._searches: WeakKeyDictionary[OpenPool, _Search] = WeakKeyDictionary()
        self._file: tuple[Path, Grid] | None = None
        self.preset = Choice("Which models to try.", characters=11)
        self.preset.offer([*PRESETS, _CUSTOM, _FILE])
        self.picker = GridPicker()
        self.picker.tick(PRESETS[self.preset.currentText()])
        self.form = SettingsForm(SearchSettings(), leave_out=("seed",))
        self.edit = popup_button("tune", "Choose the values to try", self.picker, self.form)
        self.extent = Label(tone="muted")
        self.start, self.stop = QPushButton("Search"), QPushButton("Stop")
        self.table = SearchTable()
        self.status = Label(tone="muted", wrap=True)
        self.use = QPushButton("Use This Model")
        self.export = tool_button("export", "Export the table", self._export)

        self.body.addLayout(
            row_of("Grid", self.preset, self.edit, self.extent, None, self.start, self.stop)
        )
        self.body.addWidget(self.table, stretch=1)
        footer = row_of(self.status, self.use, self.export)
        footer.setStretch(0, 1)
        self.body.addLayout(footer)

        self.preset.textActivated.connect(self._choose)
        self.picker.changed.connect(self._customise)
        self.start.clicked.connect(self._search)
        self.stop.clicked.connect(lambda: bench.stop(bench.jobs.find("search", self.state.current)))
        self.use.clicked.connect(self._use)
        self.table.doubleClicked.connect(self._use)
        bench.jobs.published.connect(self._take_row)
        self.refresh_on(self.state.pool_changed, bench.jobs.changed, self.form.changed)
        self.table.selectionModel().selectionChanged.connect(self._allow_use)

    def _chosen(self) -> tuple[Grid, SearchSettings]:
        form = self.bench.model_settings
        if self._file is not None:
            grid = self._file[1]
        elif PRESETS.get(self.preset.currentText()) is PAPER_GRID.axes:
            grid = PAPER_GRID  # as published, whatever the model form says
        else:
            grid = self.picker.grid(form)
        return grid, replace(self.form.settings, seed=form.seed)

    def refresh(self) -> None:
        entry, (grid, settings) = self.state.current, self._chosen()
        search = self._searches.get(entry) if entry else None
        request = self.bench.jobs.find("search", entry)
        rows = [row for _, row in sorted(search.rows.items())] if search else []
        if not request:  # Cancel leaves them as they were
            rows = [replace(r, status="stopped") if r.status == "running" else r for r in rows]
        self.table.show_rows(rows)

        source = f" of {self._file[0].name}" if self._file else ""
        repeats = counted(settings.repeats, "repeat")
        self.extent.setText(f"{counted(len(grid), 'model')}{source} × {repeats}")
        fresh = entry and search and search.models is entry.pool.ca
        same = fresh and search and (search.grid, search.settings) == (grid, settings)
        resumes = same and search and search.unfinished and not request
        self.start.setText("Resume" if resumes else "Search")
        why_not = analysis.why_not_train(entry) if entry else NO_POOL
        why_not = "A search is running." if request else why_not
        allow(self.start, why_not, "Trainings that have finished before are not run again.")
        going = request is not None and not request.job.stopping.is_set()
        allow(self.stop, "" if going else "No search is running.", "You can resume it later.")
        allow(self.export, "" if rows else "There are no results yet.", "Export the table")
        self._allow_use()
        hint = "Choose a grid and search, to compare autoencoders with PCA."
        self.table.empty_text = "Training the first model…" if request else hint
        tally = Counter(row.status for row in rows)
        text = ", ".join(f"{count:,} {status}" for status, count in sorted(tally.items()))
        self.status.set_tone("warning" if search and not fresh else "muted")
        self.status.setText(
            "Out of date: the models have changed." if search and not fresh else text
        )

    def _allow_use(self) -> None:
        why_not = "" if self.table.row else "Choose a row first."
        allow(self.use, why_not, "Train it again, as the current model.")

    def _choose(self, name: str) -> None:
        self._file = None
        self.problem.say("")
        if name in PRESETS:
            self.picker.tick(PRESETS[name])
        elif name == _CUSTOM:
            self.edit.showMenu()
        else:
            for path in ask_to_open(self, "Open Grid", "Grids (*.json);;All files (*)"):
                try:
                    self._file = path, read_grid(path)
                except BadGrid as problem:
                    self.problem.say(str(problem))
            if self._file is None:
                self.preset.setCurrentText(_CUSTOM)
        self.refresh_soon()

    def _customise(self) -> None:
        self._file = None
        self.preset.setCurrentText(_CUSTOM)
        self.refresh_soon()

    def _search(self) -> None:
        if (entry := self.state.current) is None:
            return
        search = self._searches[entry] = _Search(*self._chosen(), entry.pool.ca)

        def work(job: Job) -> None:
            from decoygui.workflows import search as workflow

            search.models = entry.pool.ca
            workflow.search(entry.pool, search.grid, search.settings, _journal_of(entry.pool), job)

        self.bench.jobs.submit(
            f"Searching {counted(len(search.grid), 'model')} for {entry.pool.name}",
            work,
            lambda _: None,  # every row has been published
            entry=entry,
            topic="search",
            command=self._command(entry, search),
            logged=True,
            stoppable=True,
        )

    def _command(self, entry: OpenPool, search: _Search) -> list[object]:
        """A grid that was only ticked has no name on the command line."""
        if self._file is None and search.grid is not PAPER_GRID:
            return []
        grid = self._file[0] if self._file else "paper"
        inputs = entry.arguments(columns=False)
        return ["search", *inputs, "--grid", grid, *options_for(search.settings)]

    def _take_row(self, request: Request, event: "Row | Notice") -> None:
        if request.topic == "search" and request.entry and not isinstance(event, Notice):
            self._searches[request.entry].rows[event.number] = event

    def _use(self) -> None:
        if (entry := self.state.current) and (row := self.table.row):
            self.bench.model_settings = replace(row.settings)
            analysis.train(self.bench, entry)

    def _export(self) -> None:
        def table() -> "DataFrame":
            from decoygui.workflows.search import search_table

            return search_table(rows)

        rows = self.table.rows
        if path := ask_to_save(self, "Export Search", "search.csv", exporting.TABLE_KINDS):
            exporting.export_table(self.bench, table, path)
