"""Why the default ranking put the current model where it is."""

from textwrap import fill

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout

from decoygui.gui.controls import Label
from decoygui.gui.panel import Panel
from decoygui.gui.plot import Plot
from decoygui.gui.theme import colours
from decoygui.gui.workbench import Workbench
from decoygui.scoring.explanation import explain

_MOST_STRETCHES = 8
_LINE = 24  # characters of a bar's label
_LEAST_REACH = 0.05  # GDT_TS; effects that are all tiny should look it


class WhyPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.summary = Label(wrap=True)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.plot = Plot("why", "GDT_TS gained or lost")
        self.plot.setMouseEnabled(False, False)
        self.plot.invertY()
        self.bars = pg.BarGraphItem(x0=0, width=[0], y=[0], height=0.6, pen=pg.mkPen(None))
        self.plot.addItem(self.bars)
        halves = QHBoxLayout()
        halves.addWidget(self.summary, 2)
        halves.addWidget(self.plot, 3)
        self.body.addLayout(halves)
        self.refresh_on(self.state.selection_changed)

    def refresh(self) -> None:
        pool, row = self.state.pool, self.state.shown_row
        if pool is None or (found := explain(pool, row)) is None:
            self.summary.say("")
            self.plot.say("Rank by Auto to see which signals raised or lowered a model.")
            return
        stretches = ", ".join(found.doubtful[:_MOST_STRETCHES])
        more = " and elsewhere" if len(found.doubtful) > _MOST_STRETCHES else ""
        where = f"Probably wrong at {stretches}{more}." if stretches else ""
        self.summary.say("\n\n".join(filter(None, [pool.models[row], found.summary, where])))
        self.plot.say("" if found.effects else "No single signal stands behind this score.")
        if found.effects:
            self._draw(found.effects)

    def _draw(self, effects: dict[str, float]) -> None:
        values, theme = np.array(list(effects.values())), colours()
        brushes = [theme.accent if value > 0 else theme.second for value in values]
        self.bars.setOpts(width=values, y=np.arange(len(values)), brushes=brushes)
        labels = [fill(f"{title} ({value:+z.2f})", _LINE) for title, value in effects.items()]
        axis = self.plot.getAxis("left")
        axis.setTicks([list(enumerate(labels))])
        axis.setWidth(self.fontMetrics().size(0, "\n".join(labels)).width() + 16)
        reach = max(np.abs(values).max(), _LEAST_REACH)
        self.plot.setRange(xRange=(-reach, reach), yRange=(-0.5, len(values) - 0.5))
