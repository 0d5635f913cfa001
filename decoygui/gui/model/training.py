"""The curves of a training as it runs, and its test errors at the end."""

from collections.abc import Sequence
from math import isfinite
from typing import TYPE_CHECKING

import pyqtgraph as pg
from PySide6.QtCore import Qt

from decoygui.embedding.history import Epoch
from decoygui.gui.controls import Label
from decoygui.gui.open_pool import Result
from decoygui.gui.panel import Panel
from decoygui.gui.plot import Plot
from decoygui.gui.request import Request
from decoygui.gui.theme import colours
from decoygui.gui.workbench import Workbench
from decoygui.wording import counted

if TYPE_CHECKING:
    from decoygui.workflows.train import Training

_PCA = "PCA on validation"
_HEADROOM = 2.0  # times PCA's error; wild first epochs would flatten all the rest


class TrainingPanel(Panel):
    topics = ("train",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.plot = Plot("training", "epoch", "error per coordinate (Å²)")
        self.plot.addLegend(offset=(-10, 1), colCount=3)
        self.plot.setMouseEnabled(x=False, y=False)
        self.curves = {
            name: self.plot.plot(name=name, antialias=True)
            for name in ("training", "validation", _PCA)
        }
        self.plot.restyle()
        self.summary = Label(wrap=True)
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.outdated = Label(tone="warning", wrap=True)
        self.body.addWidget(self.plot, stretch=1)
        self.body.addWidget(self.summary)
        self.body.addWidget(self.outdated)
        self.refresh_on(self.state.pool_changed, bench.jobs.changed)

    def refresh(self) -> None:
        entry, training = self.state.current, self.state.training
        request = self.bench.jobs.find("train", entry)
        self.outdated.say("" if request else self.state.caveat(Result.TRAINING))
        if request is not None:
            self._follow(request)
        elif training is not None:
            self._draw(training.history, "This model kept no record of its training.")
            self.summary.say(_verdict(training))
        else:
            self._draw([], "Press Train to see the autoencoder learn." if entry else "Open models.")
            self.summary.say("")

    def _follow(self, request: Request) -> None:
        epochs = [event for event in request.events if isinstance(event, Epoch)]
        self._draw(epochs, f"{request.stage if request.started else 'Waiting to train'}…")
        self.summary.say(_standing(epochs[-1]) if epochs else "")

    def _draw(self, epochs: Sequence[Epoch], if_none: str) -> None:
        self.plot.say("" if epochs else if_none)
        if not epochs:
            return
        theme, numbers, pca = colours(), [each.number for each in epochs], epochs[-1].pca_mse
        ends = [0, max(numbers[-1], 5)]
        train = [each.train_mse for each in epochs]
        validation = [each.validation_mse for each in epochs]
        dots = {"symbol": "o" if len(epochs) == 1 else None, "symbolSize": 6, "symbolPen": None}
        for name, values, colour in (
            ("training", train, theme.accent),
            ("validation", validation, theme.second),
        ):
            pen = pg.mkPen(colour, width=2)
            self.curves[name].setData(numbers, values, pen=pen, symbolBrush=colour, **dots)
        dashes = pg.mkPen(theme.muted, width=1.5, style=Qt.PenStyle.DashLine)
        self.curves[_PCA].setData(ends, [pca, pca], pen=dashes)
        highest = min(max(*train, *validation), _HEADROOM * max(pca, validation[-1], train[-1]))
        top = 1.2 * max(highest, pca, 1e-6)  # leaves a strip for the legend
        self.plot.setRange(xRange=ends, yRange=(0, top), padding=0)


def _standing(epoch: Epoch) -> str:
    return (
        f"Epoch {epoch.number:,} of at most {epoch.total:,}. Validation error "
        f"{epoch.validation_mse:.3g} Å²; PCA's is {epoch.pca_mse:.3g} Å²."
    )


def _verdict(training: "Training") -> str:
    ours, pca = training.test_mse, training.pca_test_mse
    if not isfinite(ours):
        return "This model was opened from a file. The curves are those of its own training."
    share = ours / pca - 1 if pca > 0 else 0
    against = (
        "as good as"
        if abs(share) < 0.005
        else f"{abs(share):.0%} {'above' if share > 0 else 'below'}"
    )
    return (
        f"Test error after {counted(len(training.history), 'epoch')}: {ours:.3g} Å² "
        f"(RMSD {training.test_rmsd:.2f} Å), {against} PCA's {pca:.3g} Å² "
        f"(RMSD {training.pca_test_rmsd:.2f} Å)."
    )
