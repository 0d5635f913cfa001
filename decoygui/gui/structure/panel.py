"""The selection in three dimensions, with the current model's strip and map beneath it."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSplitter, QWidget

from decoygui.arrays import Floats
from decoygui.gui.controls import LastingChoice, row_of, tool_button, tooltip
from decoygui.gui.panel import Panel
from decoygui.gui.stacking import stack
from decoygui.gui.structure.comparison import Comparison
from decoygui.gui.structure.hover import Readout
from decoygui.gui.structure.pair_map import PairMap, aligned_errors, differences, distances
from decoygui.gui.structure.scene import Shape
from decoygui.gui.structure.schemes import by_value
from decoygui.gui.structure.strip import ResidueStrip
from decoygui.gui.structure.viewer import StructureViewer
from decoygui.gui.workbench import Workbench
from decoygui.pool import Pool
from decoygui.problems import Problem

MOST_MODELS = 6
NATIVE, BEST, FIRST = "native", "best model", "first model"
DISTANCES, DIFFERENCE, PAE = "Distances", "Difference", "PAE"
_NO_PAE = "No PAE came with this model. If its predictor wrote one, open the whole output folder."
_Pae = tuple[object, Floats | str]  # whose it is, and its values or why there are none


class StructurePanel(Panel):
    topics = ("pae",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.colour = LastingChoice("What the colours of the cartoon stand for", 5)
        self.over = QCheckBox("Over")
        self.over.setChecked(True)
        self.over.setToolTip(tooltip("Draw the reference too, in grey"))
        self.reference = LastingChoice("What the selection is superposed on and compared with", 6)
        self.map_kind = LastingChoice(
            "C-alpha distances; how they differ from the reference's (red is further apart); "
            "or the aligned error, where the predictor wrote one",
            8,
        )
        self.viewer = StructureViewer("Structure")
        self.strip = ResidueStrip("Residues")
        self.map = PairMap("Distance map")
        self.readout = Readout(self.strip, [self.viewer], "")
        self._choices = (self.colour, self.reference, self.map_kind)
        self._framed: object = None
        self._pae: _Pae = (None, "")
        self._lay_out()

        self.refresh_on(*(choice.chosen for choice in self._choices))
        self.map.hovered.connect(self.readout.point)
        self.refresh_on(self.state.pool_changed, self.state.selection_changed, self.over.toggled)

    def _lay_out(self) -> None:
        fit = tool_button("fit-to-screen-outline", "Fit to view (double-click)", self.viewer.fit)
        save = tool_button("camera-outline", "Save the picture", self.viewer.ask_to_save)
        top = row_of("Colour", self.colour, self.over, self.reference, fit, save)
        for choice in (self.colour, self.reference):
            top.setStretchFactor(choice, 1)
        self.body.addLayout(top)
        stack(below := QWidget(), row_of(self.map_kind, self.readout), self.map)
        splitter = QSplitter(Qt.Orientation.Vertical)
        stretches: dict[QWidget, int] = {self.viewer: 3, self.strip: 0, below: 1}
        for index, (part, stretch) in enumerate(stretches.items()):
            splitter.addWidget(part)
            splitter.setStretchFactor(index, stretch)
        splitter.setSizes([300, 100, 230])
        self.body.addWidget(splitter, 1)

    def refresh(self) -> None:
        entry, pool = self.state.current, self.state.pool
        for control in (self.over, *self._choices):
            control.setEnabled(pool is not None)
        self.readout.point([], "")
        if entry is None or pool is None:
            self._framed, self._pae = None, (None, "")
            self.viewer.say("Open or drop a folder of decoys. The models you select appear here.")
            self.strip.say("A value for each residue")
            self.map.say("The distances between residues")
            return
        comparison = self._compare(pool)
        scheme = self.colour.offer(comparison.schemes)
        shapes, legend = comparison.coloured(scheme)
        if self.over.isChecked() and not comparison.is_reference:
            shapes, legend = comparison.with_reference(shapes, legend)
        self.viewer.shared_words = entry.shared_words
        self.viewer.show_shapes(shapes, self._caption(comparison), legend)
        if comparison.view_key != self._framed:
            self._framed = comparison.view_key
            self.viewer.frame(comparison.reference.ca[comparison.reference.mask])

        name = comparison.plotted(scheme)
        column, span = comparison.columns[name].sliced(0), comparison.span(name)
        self.strip.show_values(replace(shapes[0], colours=by_value(column, span)[0]), column, span)
        self._draw_map(comparison, shapes[0])

    def _compare(self, pool: Pool) -> Comparison:
        is_ranked = "rank" in pool.columns
        references = [*([NATIVE] if pool.native else []), BEST if is_ranked else FIRST]
        reference, best = self.reference.offer(references), self.state.best_row
        current, others = self.state.shown_row, self.state.selection
        others = others[others != current]
        if is_ranked:
            others = others[np.argsort(pool["rank"][others])]
        rows = [current, *others[: MOST_MODELS - 1].tolist()]
        return Comparison(pool, rows, None if reference == NATIVE else best, reference)

    def _caption(self, comparison: Comparison) -> list[str]:
        lines = [comparison.pool.models[comparison.rows[0]], comparison.summary()]
        if (count := len(self.state.selection)) > MOST_MODELS:
            lines.append(f"Showing {MOST_MODELS} of the {count:,} selected")
        return lines

    def _draw_map(self, comparison: Comparison, shape: Shape) -> None:
        kind = self.map_kind.offer([DISTANCES, DIFFERENCE, PAE])
        if kind == DISTANCES:
            self.map.show_pairs(shape.residues, distances(shape))
        elif kind == PAE:
            self._draw_pae(comparison.pool, comparison.rows[0])
        elif comparison.is_reference:
            self.map.say(
                f"Select another model to compare it with the {comparison.reference_name}."
            )
        else:
            self.map.show_pairs(shape.residues, differences(shape, comparison.reference))

    def _draw_pae(self, pool: Pool, row: int) -> None:
        owner, pae = self._pae
        if owner != (pool.originals, row):
            self.map.say("Reading the PAE…")
            self.bench.lookups.submit(
                "Read PAE", lambda _: _read_pae(pool, row), self._keep_pae, topic="pae"
            )
        elif isinstance(pae, str):
            self.map.say(pae)
        else:
            self.map.show_pairs(pool.residues, aligned_errors(pae))

    def _keep_pae(self, answer: _Pae) -> None:
        self._pae = answer
        self.refresh_soon()

    def view(self) -> dict[str, Any]:
        wanted = [next(iter(each.wishes), "") for each in self._choices]
        return {"over": self.over.isChecked(), "wanted": wanted}

    def show_view(self, view: dict[str, Any]) -> None:
        for choice, name in zip(self._choices, view["wanted"], strict=True):
            choice.choose(name)
        self.over.setChecked(view["over"])


def _read_pae(pool: Pool, row: int) -> _Pae:
    try:
        pae = pool.originals.pae(row) if pool.originals else None
    except Problem as problem:
        return (pool.originals, row), str(problem)
    return (pool.originals, row), _NO_PAE if pae is None else pae
