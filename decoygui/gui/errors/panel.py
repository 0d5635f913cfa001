"""The distribution of reconstruction errors, and one decoy's errors in detail."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from decoygui.arrays import Floats
from decoygui.columns import Column
from decoygui.embedding.errors import NAME as ERROR
from decoygui.geometry.overlay import overlay
from decoygui.geometry.superposition import superpose
from decoygui.gui.controls import Label
from decoygui.gui.errors.histogram import Histogram
from decoygui.gui.errors.reconstructions import TOPIC, Reconstructions
from decoygui.gui.open_pool import OpenPool, Result
from decoygui.gui.panel import Panel
from decoygui.gui.stacking import side_by_side
from decoygui.gui.structure.hover import Readout
from decoygui.gui.structure.scene import Shape
from decoygui.gui.structure.schemes import by_value
from decoygui.gui.structure.strip import ResidueStrip
from decoygui.gui.structure.viewer import StructureViewer
from decoygui.gui.workbench import Workbench

_HINT = "Drag over the histogram to select a range. A large error means unusual, not wrong."
_SAMPLE = 500  # decoys that are enough for the pool's median error at each residue


class ErrorsPanel(Panel):
    topics = (TOPIC,)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.outdated = Label(tone="warning", wrap=True)
        self.empty = Label(tone="muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.histogram = Histogram("Reconstruction errors")
        self.strip = ResidueStrip("Error per residue")
        self.decoy = StructureViewer("Decoy")
        self.rebuilt = StructureViewer("Reconstruction", self.decoy.camera)
        self.readout = Readout(self.strip, [self.decoy, self.rebuilt], _HINT)
        self._reconstructions = Reconstructions(bench)
        self._framed: object = None

        top = side_by_side({self.histogram: 4, self.decoy: 3, self.rebuilt: 3})
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(side_by_side({top: 7, self.strip: 3}, upright=True))
        self.body.addWidget(self.outdated)
        self.body.addWidget(self._pages, 1)
        self.body.addWidget(self.readout)

        self.histogram.chosen.connect(self.state.select)
        state = self.state
        self.refresh_on(state.pool_changed, state.selection_changed, state.visible_changed)
        self.refresh_on(self._reconstructions.arrived)

    def refresh(self) -> None:
        entry = self.state.current
        ready = entry is not None and ERROR in entry.pool.residue_columns
        self._pages.setCurrentIndex(ready)
        self.readout.setVisible(ready)
        self.readout.point([], "")
        caveat = self.state.caveat(Result.TRAINING) if ready else ""
        self.outdated.say(caveat and f"{caveat} Train again.")
        if entry is None:
            _overview.cache_clear()
            self.empty.setText("Open or drop a folder of decoys, and train the autoencoder on it.")
        elif not ready:
            self.empty.setText(
                "The errors appear once the autoencoder is trained (Model > Train). "
                "A large error marks a decoy, or a part of it, that is unlike the rest of the pool."
            )
        else:
            row = self.state.shown_row
            self.histogram.show_column(
                entry.pool.column(ERROR), self.state.visible, entry.selected, row
            )
            self._draw_decoy(entry, row)

    def _draw_decoy(self, entry: OpenPool, row: int) -> None:
        pool, errors = entry.pool, entry.pool.residue_columns[ERROR]
        own, (usual, span) = _as_distances(errors.sliced(row)), _overview(errors)
        colours, legend = by_value(own, span)
        best = self.state.best_row
        ca = overlay(pool.ca[[row]], pool.mask[[row]], pool.ca[best], pool.mask[best])[0]
        shape = Shape(pool.residues, ca, pool.mask[row], colours)
        self.strip.show_values(shape, own, span, usual, "; the line is the pool's median")
        error = f"Error {pool[ERROR][row]:.3g} {pool.column(ERROR).unit}"
        self.decoy.shared_words = entry.shared_words
        self.decoy.show_shapes([shape], [pool.models[row], error], legend)
        if (pool.residues, best) != self._framed:
            self._framed = (pool.residues, best)
            self.decoy.frame(pool.ca[best, pool.mask[best]])

        if entry.training is None:
            self.rebuilt.say("Train again to see the reconstruction.")
        elif (rebuilt := self._reconstructions.get(entry, row)) is not None:
            known = shape.mask & np.isfinite(rebuilt[:, 0])
            rebuilt = superpose(rebuilt[None], known[None], ca, known)[0]
            twin = replace(shape, ca=rebuilt, mask=known)
            self.rebuilt.show_shapes([twin], ["Its reconstruction"])
        else:
            self.rebuilt.say(
                "Reconstructing…" if self._reconstructions.busy else "Not reconstructed"
            )


def _as_distances(errors: Column) -> Column:
    """From squared errors per coordinate to how far each C-alpha is from its reconstruction."""
    return replace(errors, name="error", values=np.sqrt(3 * errors.values), unit="Å")


@lru_cache(maxsize=1)
def _overview(errors: Column) -> tuple[Floats, tuple[float, float]]:
    """The pool's median distance at each residue, and a range that suits most of its models."""
    sample = _as_distances(errors.sliced(np.s_[:: len(errors.values) // _SAMPLE + 1])).values
    known = np.isfinite(sample)
    high = float(f"{np.percentile(sample[known], 90):.1g}") if known.any() else 0
    middles = np.sort(sample, axis=0)[known.sum(axis=0) // 2, np.arange(sample.shape[1])]
    return middles, (0, high or 1)
