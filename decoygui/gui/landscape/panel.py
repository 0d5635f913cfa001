"""The landscape: any embedding or any two columns, coloured by any column."""

from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QButtonGroup, QToolButton

from decoygui.arrays import Floats
from decoygui.columns import Column
from decoygui.embedding.history import Epoch
from decoygui.gui.analysis import why_not_map
from decoygui.gui.colouring import COLOUR_MAPS, colour_column
from decoygui.gui.controls import (
    Label,
    LastingChoice,
    ShortLabel,
    allow,
    menu_button,
    row_of,
    titled,
    tool_button,
)
from decoygui.gui.landscape.gestures import Tool
from decoygui.gui.landscape.scatter import Scatter
from decoygui.gui.open_pool import OpenPool, Result
from decoygui.gui.panel import Panel
from decoygui.gui.request import Request
from decoygui.gui.workbench import Workbench
from decoygui.wording import cell_text

COLUMNS = "two columns"
DENSITY = "(density)"
_LEARNED = "autoencoder"
_HINTS = {
    Tool.LASSO: "Click a model, or drag around several. Shift adds; the wheel zooms.",
    Tool.PAN: "Drag to move the view. The wheel zooms.",
    Tool.LINE: "Drag a line to walk along it.",
}
_TOOL_ICONS = {Tool.LASSO: "lasso", Tool.PAN: "cursor-move", Tool.LINE: "vector-line"}


class _Step(IntEnum):
    """The first step of drawing that has to be done again."""

    PLACE = 0
    COLOUR = 1
    MARK = 2


class LandscapePanel(Panel):
    topics = ("landscape",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.space = LastingChoice("The embedding to show, or any two columns", 10)
        self.x_axis, self.y_axis = LastingChoice("Across", 6), LastingChoice("Up", 6)
        self.colour_by = LastingChoice("What the colours show", 9)
        self.scatter = Scatter("landscape", self.state)
        self.hint = ShortLabel(tone="muted")
        self.outdated = Label(tone="warning", wrap=True)
        self.tools = {tool: self._tool_button(tool) for tool in Tool}
        group = QButtonGroup(self)
        for button in self.tools.values():
            group.addButton(button)
        self.tools[Tool.LASSO].setChecked(True)

        self._choices = (self.space, self.x_axis, self.y_axis, self.colour_by)
        self._map_name = str(bench.preferences.value("colour map", "Viridis"))
        self._live: tuple[OpenPool, Epoch] | None = None
        self._framed: tuple[object, ...] = ()
        self._native: Floats | None = None
        self._step = _Step.PLACE

        choices = row_of(self.space, "x", self.x_axis, "y", self.y_axis, "Colour", self.colour_by)
        for choice in self._choices:
            choices.setStretchFactor(choice, 1)
            step = _Step.COLOUR if choice is self.colour_by else _Step.PLACE
            choice.chosen.connect(partial(self._redo, step))
        choices.addWidget(self._map_button())
        fit = tool_button("fit-to-screen-outline", "Fit to the models in view", self._fit)
        save = tool_button("image-outline", "Save as PNG or SVG", self.scatter.ask_to_save)
        self.body.addLayout(choices)
        self.body.addWidget(self.outdated)
        self.body.addWidget(self.scatter, 1)
        self.body.addLayout(row_of(*self.tools.values(), fit, save, self.hint))

        self.state.visible_changed.connect(self._place_again)
        self.refresh_on(self.state.selection_changed, self.state.marks_changed)
        bench.jobs.published.connect(self._follow_training)
        bench.jobs.ended.connect(self._note_ending)
        self.state.embedding_wanted.connect(self.space.choose)
        self.state.walk_changed.connect(self._show_walk)
        self.scatter.hovered.connect(self._describe)
        self.scatter.gestures.lined.connect(self._announce_line)

    def _tool_button(self, tool: Tool) -> QToolButton:
        def use() -> None:
            self.scatter.gestures.tool = tool
            self.scatter.gestures.trace.setData([], [])
            self.scatter.viewport().setCursor(
                Qt.CursorShape.OpenHandCursor if tool is Tool.PAN else Qt.CursorShape.ArrowCursor
            )
            self._describe(None)

        button = tool_button(_TOOL_ICONS[tool], _HINTS[tool], use)
        button.setCheckable(True)
        return button

    def _map_button(self) -> QToolButton:
        def use(name: str) -> None:
            self._map_name = name
            self.bench.preferences.setValue("colour map", name)
            self._redo(_Step.COLOUR)

        button = menu_button("palette-outline", "The colour map")
        menu, group = button.menu(), QActionGroup(button)
        for name in COLOUR_MAPS:
            action = group.addAction(menu.addAction(name, partial(use, name)))
            action.setCheckable(True)
            action.setChecked(name == self._map_name)
        return button

    def view(self) -> dict[str, Any]:
        return {"wishes": [each.wishes for each in self._choices]}

    def show_view(self, view: dict[str, Any]) -> None:
        for choice, wishes in zip(self._choices, view["wishes"], strict=True):
            choice.wishes = wishes
        self._place_again()

    def _redo(self, step: _Step) -> None:
        self._step = min(self._step, step)
        self.refresh_soon()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._place_again()  # each theme has colours of its own for the points

    def _place_again(self) -> None:
        self._redo(_Step.PLACE)

    def refresh(self) -> None:
        entry, step, self._step = self.state.current, self._step, _Step.MARK
        if entry is None:
            self.scatter.say("No pool is open.")
            return
        if step <= _Step.PLACE:
            self._place(entry)
        if step <= _Step.COLOUR:
            self._colour(entry)
        self.scatter.mark(self._native)
        self._show_walk()
        result = Result.TRAINING if self.space.currentText() == _LEARNED else Result.LANDSCAPE
        is_fresh = self._live or self.space.currentText() == COLUMNS
        self.outdated.say("" if is_fresh else self.state.caveat(result))

    def _place(self, entry: OpenPool) -> None:
        pool, spaces = entry.pool, dict(entry.pool.embeddings)
        epoch = self._live[1] if self._live and self._live[0] is entry else None
        if epoch is not None and epoch.codes is not None:
            spaces[_LEARNED] = np.full((len(pool), epoch.codes.shape[1]), np.nan, np.float32)
            spaces[_LEARNED][epoch.rows] = epoch.codes
        space = self.space.offer([*spaces, COLUMNS], _LEARNED, "pca")
        self._native = None
        if space == COLUMNS:
            axes = {name: column for name, column in pool.columns.items() if column.is_numeric}
            x = self.x_axis.offer(list(axes), "rmsd", "reconstruction_error", "rank")
            y = self.y_axis.offer(list(axes), "score")
            mapping = any(each.topic == "landscape" for each in self.bench.jobs.requests)
            if not axes or (mapping and not spaces and not self.space.wishes):
                self.scatter.place(*np.full((2, len(pool)), np.nan))
                self.scatter.say("The landscape appears here in a moment.")
                return
            self.scatter.place(axes[x].values, axes[y].values)
            self.scatter.label_axes(titled(axes[x]), titled(axes[y]))
        else:
            names = [f"axis {number + 1}" for number in range(spaces[space].shape[1])]
            x, y = self.x_axis.offer(names), self.y_axis.offer(names, "axis 2")
            self.scatter.place(*(spaces[space][:, axis] for axis in self._axes()))
            self.scatter.label_axes(f"{space}, {x}", f"{space}, {y}")
            if space in entry.native_codes and not (epoch and space == _LEARNED):
                self._native = entry.native_codes[space][list(self._axes())]
        self.scatter.name = f"{pool.name} landscape"
        self.scatter.say("" if len(self.scatter.rows) else "No model in view has these values.")
        why_not = "A walk needs an embedding, not two columns." if space == COLUMNS else ""
        allow(self.tools[Tool.LINE], why_not, _HINTS[Tool.LINE])
        if why_not and self.tools[Tool.LINE].isChecked():
            self.tools[Tool.LASSO].click()

        values = [pool[x], pool[y]] if space == COLUMNS else [spaces[space]]
        framed = (space, x, y, self._native is None, *values)
        if not _same(framed, self._framed) and len(self.scatter.rows):
            self._framed = framed
            self.scatter.gestures.trace.setData([], [])
            self.scatter.fit(self._native)
        self._describe(None)

    def _show_walk(self) -> None:
        walk = self.state.current.walk_path if self.state.current else None
        if walk is not None and walk[0] == self.space.currentText():
            self.scatter.show_walk(walk[1].take(self._axes(), axis=1, mode="clip").T, walk[2])
        else:
            self.scatter.show_walk(np.zeros((2, 0)), 0)

    def _axes(self) -> tuple[int, int]:
        return self.x_axis.currentIndex(), self.y_axis.currentIndex()

    def _fit(self) -> None:
        self.scatter.fit_visible(self._native)

    def _colour(self, entry: OpenPool) -> None:
        name = self.colour_by.offer([*entry.pool.columns, DENSITY], "score", DENSITY)
        if name == DENSITY:
            self.scatter.colour_by_density(self._map_name)
        else:
            column = entry.pool.column(name)
            self.scatter.colour(titled(column), colour_column(column, self._map_name))

    def _describe(self, row: int | None) -> None:
        pool = self.state.pool
        if row is None or pool is None or row >= len(pool):
            no_map = why_not_map(self.state.current) if self.state.current else ""
            self.hint.say(no_map or _HINTS[self.scatter.gestures.tool], "muted")
            return
        choices = (self.x_axis, self.y_axis, self.colour_by)
        names = dict.fromkeys(["rank", *(choice.currentText() for choice in choices)])
        columns: list[Column] = [pool.columns[name] for name in names if name in pool.columns]
        facts = [f"{each.name} {cell_text(each.name, each.values[row])}" for each in columns]
        self.hint.say("   ".join([pool.models[row], *facts]), "text")

    def _follow_training(self, request: Request, event: object) -> None:
        if request.topic != "train" or request.entry is None:
            return
        if isinstance(event, Epoch) and event.codes is not None:
            self._live = (request.entry, event)
            if request.entry is self.state.current:
                self._place_again()

    def _note_ending(self, request: Request) -> None:
        if request.topic == "train":
            self._live = None
        if request.topic in ("train", "landscape"):
            self._place_again()

    def _announce_line(self, ends: Floats) -> None:
        if entry := self.state.current:
            entry.line = (self.space.currentText(), self._axes(), ends)
            self.state.line_drawn.emit()
            self.bench.panel_wanted.emit("Walk")


def _same(these: tuple[object, ...], those: tuple[object, ...]) -> bool:
    """Arrays count as the same only if they are one object."""
    return len(these) == len(those) and all(
        a is b if isinstance(a, np.ndarray) or isinstance(b, np.ndarray) else a == b
        for a, b in zip(these, those, strict=True)
    )
