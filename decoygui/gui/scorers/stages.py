"""The loss of each stage of a fit, as it falls."""

import html
from collections.abc import Mapping, Sequence

import numpy as np

from decoygui.gui.colouring import CATEGORIES
from decoygui.gui.plot import Plot


class StagePlot(Plot):
    def __init__(self) -> None:
        super().__init__("Stages of the fit", "Iteration", "Loss, as a share of the stage's first")
        self.addLegend(offset=(-4, 2), verSpacing=-6)
        self.restyle()

    def show_stages(self, losses: Mapping[str, Sequence[float]]) -> None:
        """Stages minimise different things, so each is drawn on its own scale."""
        self.say("")
        if [curve.name() for curve in self.listDataItems()] != list(map(html.escape, losses)):
            self.clear()
            for index, stage in enumerate(losses):
                pen = {"color": CATEGORIES[index % len(CATEGORIES)], "width": 2}
                self.plot(name=html.escape(stage), pen=pen)
        for curve, values in zip(self.listDataItems(), losses.values(), strict=True):
            curve.setData(np.arange(len(values)) + 1, np.divide(values, abs(values[0]) or 1))
