"""Choosing a walk. It is worked out again whenever a choice changes."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from decoygui.embedding.map_settings import NATIVE, WalkSettings, point_of
from decoygui.gui import exporting
from decoygui.gui.controls import Choice, Label, allow, tool_button, tooltip
from decoygui.gui.files import ask_to_save
from decoygui.gui.model.player import Player
from decoygui.gui.model.route import Route
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.panel import Panel
from decoygui.gui.request import Request, Status
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job

_KINDS = {"autoencoder": ("hop", "decode"), "pca": ("hop", "decode", "deform")}
_LINE, _MIDDLE = "a line", "the middle"


class WalkPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        declared = {each.name: each for each in WalkSettings.declared()}
        self.space = Choice("The map to walk in.", characters=6)
        self.kind = Choice(declared["kind"].help, characters=6)
        self.along = Choice("An axis, or a line that you draw in the landscape or type.", 6)
        self.through = Choice("Where the walk passes. Select a model to offer it here.", 6)
        self.steps, self.reach = QSpinBox(), QDoubleSpinBox(suffix=" SD", singleStep=0.5)
        for box, each in ((self.steps, declared["steps"]), (self.reach, declared["reach"])):
            box.setRange(each.kind(each.minimum), each.kind(each.maximum))
            box.setValue(each.default)
            box.setKeyboardTracking(False)
            box.setToolTip(tooltip(each.help))
            box.valueChanged.connect(self.refresh_soon)
        self.start = QLineEdit(placeholderText="x, y")
        self.end = QLineEdit(placeholderText="one point only")
        self.player = Player()
        self.select = tool_button("selection-drag", "Select", self._select)
        self.export = tool_button("export", "Export", self._export)
        self.player.controls.addWidget(self.select)
        self.player.controls.addWidget(self.export)

        self._labels: dict[QWidget, Label] = {}
        self.body.addLayout(
            self._grid(
                {"Map": self.space, "Walk": self.kind},
                {"Along": self.along, "Through": self.through},
                {"From": self.start, "To": self.end},
                {"Steps": self.steps, "Reach": self.reach},
            )
        )
        self.body.addWidget(self.player, stretch=1)

        self._route: Route | None = None
        self._request: Request | None = None
        self._drawn: object = None
        self._line_axes: tuple[int, ...] = ()
        for choice in (self.space, self.kind, self.along, self.through):
            choice.currentIndexChanged.connect(self.refresh_soon)
        self.refresh_on(self.start.editingFinished, self.end.editingFinished)
        self.refresh_on(
            self.state.pool_changed, self.state.selection_changed, self.state.line_drawn
        )
        self.space.textActivated.connect(self.state.embedding_wanted)
        self.player.moved.connect(self._follow_player)
        for queue in bench.queues:
            queue.ended.connect(self._explain_failure)

    def _grid(self, *rows: dict[str, QWidget]) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(4)
        for row, fields in enumerate(rows):
            for column, (name, control) in enumerate(fields.items()):
                self._labels[control] = Label(name, "muted")
                control.setAccessibleName(name)
                grid.addWidget(self._labels[control], row, 2 * column)
                grid.addWidget(control, row, 2 * column + 1)
                grid.setColumnStretch(2 * column + 1, 1)
        return grid

    def refresh(self) -> None:
        entry = self.state.current
        spaces = (
            [name for name in entry.pool.embeddings if name in entry.embedders] if entry else []
        )
        for control in self._labels:
            control.setEnabled(bool(spaces))
        if entry is None or not spaces:
            self._show_fields(line=False, deform=False)
            self._give_up("A walk needs a map. Open models, then train or make one.")
            return
        self._offer(entry, spaces)
        try:
            route = self._chosen(entry)
        except ValueError as problem:
            self._give_up(str(problem))
            return
        if route != self._route:
            self._walk(route)

    def hideEvent(self, event: QHideEvent) -> None:
        self._give_up("")  # takes its path out of the landscape

    def _offer(self, entry: OpenPool, spaces: list[str]) -> None:
        space, along = self.space.currentText(), self.along.currentText()
        kind = self.kind.currentText()
        if entry.line is not None and entry.line is not self._drawn:
            self._drawn, along, kind = entry.line, _LINE, kind.replace("deform", "hop")
            space, self._line_axes, ends = entry.line
            for box, point in zip((self.start, self.end), ends, strict=True):
                with QSignalBlocker(box):
                    box.setText(", ".join(f"{value:.4g}" for value in point))
        space = self.space.offer(spaces, space, "autoencoder")
        kind = self.kind.offer(_KINDS.get(space, ("hop",)), kind)
        routes = [f"axis {axis + 1}" for axis in range(entry.pool.embeddings[space].shape[1])]
        along = self.along.offer(routes if kind == "deform" else [*routes, _LINE], along)
        former, pool = self.through.currentText(), entry.pool
        names = [_MIDDLE, *[NATIVE] * (pool.native is not None)]
        names += [former] * (former not in names and former in pool.models)
        names += [] if entry.row is None else [pool.models[entry.row]]
        self.through.offer(dict.fromkeys(names), former)
        self._show_fields(line=along == _LINE, deform=kind == "deform")

    def _show_fields(self, line: bool, deform: bool) -> None:
        for control, shown in ((self.start, line), (self.end, line), (self.reach, deform)):
            control.setVisible(shown)
            self._labels[control].setVisible(shown)

    def _chosen(self, entry: OpenPool) -> Route:
        space, through, line = self.space.currentText(), self.through.currentText(), None
        settings = WalkSettings(self.kind.currentText(), 1, self.steps.value(), self.reach.value())
        if self.along.currentText() != _LINE:
            settings.axis = self.along.currentIndex() + 1
        elif start := point_of(self.start.text()):
            drawn = len(start) == len(self._line_axes) and entry.line and entry.line[0] == space
            axes = self._line_axes if drawn else tuple(range(len(start)))
            line = (axes, start, point_of(self.end.text()) or None)
        else:
            raise ValueError("Draw a line in the landscape, or type a point beside From.")
        sources = id(entry.pool.embeddings[space]), id(entry.pool.native)
        anchor = None if through == _MIDDLE else through
        return Route(
            entry, entry.pool, entry.embedders[space], sources, space, settings, anchor, line
        )

    def _walk(self, route: Route) -> None:
        # Only the main queue has the process in which a network can run.
        queue = self.bench.jobs if route.runs_a_network else self.bench.lookups
        self._give_up("Walking…" if not queue.requests else "Waiting for the running job…")
        self._route, self.player.viewer.shared_words = route, route.entry.shared_words
        self._request = queue.submit("Walking", route.walk, self.player.show_walk, topic="walk")

    def _give_up(self, why: str) -> None:
        request, self._request = self._request, None
        self.bench.cancel(request)
        if self._route is not None:
            self._route.entry.walk_path = None
        self._route = None
        self.player.say(why)

    def _explain_failure(self, request: Request) -> None:
        if request is self._request and request.status is not Status.DONE:
            self.player.say(request.problem if request.error else "The walk was cancelled.")

    def _follow_player(self) -> None:
        walk, route = self.player.walk, self._route
        if walk is not None and route is not None:
            route.entry.walk_path = (route.space, walk.points, self.player.slider.value())
        self.state.walk_changed.emit()
        real = walk is not None and walk.rows is not None
        allow(self.select, "" if real else "Only a hop has real decoys.", "Select these decoys")
        allow(self.export, "" if walk else "There is no walk.", "Export as a multi-model PDB file")

    def _select(self) -> None:
        if (walk := self.player.walk) is not None and walk.rows is not None:
            self.state.select(walk.rows, walk.rows[self.player.slider.value()])

    def _export(self) -> None:
        walk, route = self.player.walk, self._route
        if walk is None or route is None:
            return
        if path := ask_to_save(self, "Export Walk", "walk.pdb", "PDB files (*.pdb)"):

            def work(job: Job) -> None:
                from decoygui.workflows.walks import export_walk

                export_walk(walk, path)

            exporting.write(self.bench, path, work, command=route.command(path))
