"""Three views of an evaluation: the summary, each target, and the flags."""

import html
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QVBoxLayout,
    QWidget,
)

from decoygui.gui.colouring import CATEGORIES, GREY
from decoygui.gui.controls import Choice, Label, row_of, tooltip
from decoygui.gui.plot import Plot
from decoygui.gui.scorers.figures import Figures, figure
from decoygui.gui.theme import colours
from decoygui.scoring.evaluation.results import MEASURES, Estimate, Evaluation, MethodResult
from decoygui.scoring.methods import METHODS
from decoygui.scoring.trainable import TRAINABLE

_BASELINES = {
    "random": "Random scores: what chance gives.",
    "one answer per pool": "Reads the labels, and calls every model what most of its pool is. "
    "A pooled figure no better than this one only tells easy targets from hard ones.",
}
_HEADINGS = {
    "pearson": "Pearson",
    "spearman": "Spearman",
    "loss": "Top pick's\nloss",
    "auc": "Area\nunder ROC",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced\naccuracy",
    "target_balanced_accuracy": "Balanced,\nper target",
}
_PER_TARGET = {
    "Pearson": "pearson",
    "Spearman": "spearman",
    "Top pick's loss": "loss",
    "Balanced accuracy": "balanced_accuracy",
}
_NO_FLAGS = (
    "A score with no threshold of its own gets one from other targets that have good and bad "
    "models. Add some."
)


def title_of(result: MethodResult) -> str:
    name = result.method
    if known := METHODS.get(name) or TRAINABLE.get(name):
        return known.title
    if name.startswith("column:"):
        column, _, better = name.removeprefix("column:").rpartition(":")
        return f"{column} ({better})" if column and better in ("higher", "lower") else name[7:]
    return name.capitalize() if name in _BASELINES else Path(name).name


def _colour(index: int, result: MethodResult) -> str:
    return GREY if result.method in _BASELINES else CATEGORIES[index % len(CATEGORIES)]


def _with_interval(estimate: Estimate) -> str:
    interval = f"\n{figure(estimate.low, 2)} to {figure(estimate.high, 2)}"
    return figure(estimate.value) + ("" if np.isnan(estimate.low) else interval)


class Summary(Figures):
    def __init__(self) -> None:
        super().__init__("Summary")

    def show_evaluation(self, evaluation: Evaluation) -> None:
        results = evaluation.methods
        self.fill(
            ["Method", *_HEADINGS.values()],
            [[title_of(r), *(_with_interval(r.estimates[n]) for n in _HEADINGS)] for r in results],
        )
        for row, result in enumerate(results):
            models = sum(pool.models for pool in result.pools)
            facts = f"Judged on {models:,} models. The evaluation fitted: {result.fitted}."
            self.cell(row, 0).setToolTip(tooltip(_BASELINES.get(result.method, facts)))
            for column in range(self.columnCount()) if result.method in _BASELINES else ():
                self.cell(row, column).setForeground(QColor(colours().muted))
        for column, name in enumerate(_HEADINGS, 1):
            if heading := self.horizontalHeaderItem(column):
                heading.setToolTip(tooltip(f"{MEASURES[name]}, over its 95% interval."))


class PerTarget(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.measure = Choice("The figure to show for each target", 14)
        self.measure.offer(_PER_TARGET)
        self.table = Figures("Per target")
        self.plot = Plot("Per target")
        self.plot.invertY()
        _side_by_side(self, row_of(self.measure, None), self.table, self.plot)

    def show_evaluation(self, evaluation: Evaluation) -> None:
        name, results = _PER_TARGET[self.measure.currentText()], evaluation.methods
        # Two pools can share a name, so each is known by how many of that name came before it.
        values: list[dict[tuple[str, int], float]] = [{} for _ in results]
        for own, result in zip(values, results, strict=True):
            for pool in result.pools:
                own[pool.pool, sum(key[0] == pool.pool for key in own)] = getattr(pool, name)
        pools = dict.fromkeys(key for own in values for key in own)
        self.table.fill(
            ["Target", *map(title_of, results)],
            [[key[0], *(figure(own.get(key, np.nan)) for own in values)] for key in pools],
        )
        self.plot.clear()
        for index, (own, result) in enumerate(zip(values, results, strict=True)):
            known = [value for value in own.values() if not np.isnan(value)]
            spread = index + np.linspace(-0.3, 0.3, len(known) + 2)[1:-1]
            self.plot.plotItem.scatterPlot(
                known, spread, size=6, pen=None, brush=_colour(index, result)
            )
        self.plot.label_axes(f"{self.measure.currentText()} of each target", "")
        self.plot.getAxis("left").setTicks([list(enumerate(map(title_of, results)))])
        self.plot.setYRange(-0.5, len(results) - 0.5)


class Flags(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.method = Choice("Whose confusion matrix to show", 14)
        self.confusion = Figures("Confusion matrix")
        for header in (self.confusion.horizontalHeader(), self.confusion.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.why_empty = Label(tone="muted", wrap=True)
        self.roc = Plot("ROC curves", "Share of bad models flagged", "Share of good models flagged")
        self.roc.addLegend(offset=(-2, -2), verSpacing=-8)
        self.roc.restyle()
        _side_by_side(self, row_of(self.method, None), self.confusion, self.roc).addWidget(
            self.why_empty
        )

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self.method.offer(map(title_of, evaluation.methods), self.method.currentText())
        counts = evaluation.methods[self.method.currentIndex()].confusion
        rows = [("Good", counts[:2]), ("Bad", counts[2:])]
        self.confusion.fill(
            ["Models", "Flagged", "Not flagged"],
            [[name, *(f"{n:,}\n{n / max(sum(row), 1):.0%}" for n in row)] for name, row in rows],
        )
        for row, (_, pair) in enumerate(rows):
            for column, count in enumerate(pair, 1):
                shade = QColor(colours().accent)
                shade.setAlphaF(0.3 * count / max(sum(pair), 1))
                self.confusion.cell(row, column).setBackground(shade)
        self.why_empty.say("" if any(counts) else _NO_FLAGS)
        self.roc.clear()
        self.roc.plotItem.legend.setBrush(f"{colours().base}c8")
        for index, result in enumerate(evaluation.methods):
            if len(result.roc):
                pen = {"color": _colour(index, result), "width": 2}
                pen |= {"style": Qt.PenStyle.DotLine} if result.method == "random" else {}
                self.roc.plot(result.roc, name=html.escape(title_of(result)), pen=pen)
        self.roc.say("" if self.roc.listDataItems() else "A ROC curve needs good and bad models.")


def _side_by_side(page: QWidget, above: QHBoxLayout, table: QWidget, plot: Plot) -> QVBoxLayout:
    both, left = QHBoxLayout(page), QVBoxLayout()
    both.setContentsMargins(0, 4, 0, 0)
    left.addLayout(above)
    left.addWidget(table)
    both.addLayout(left, 5)
    both.addWidget(plot, 6)
    return left
