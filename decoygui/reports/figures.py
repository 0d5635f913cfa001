"""A report's plots, as PNG. They hold no text of the user's, and need no display."""

from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from decoygui.arrays import Floats, Ints
from decoygui.reports.document import ACCENT, INK, LINE, MUTED, SECOND
from decoygui.residues import Residues

# Blue is good, as in pLDDT.
POOR_TO_GOOD = LinearSegmentedColormap.from_list(
    "quality", ["#d7302a", "#f79a55", "#fbe08a", "#8ecbe8", "#2f74c0"]
).with_extremes(bad="#b4bac3")

_WIDTH = 7.0  # inches, as on the page
_DOTS_AN_INCH = 200
MOST_POINTS = 20_000
_TEXT_SIZE = 8


def png_of(figure: Figure) -> bytes:
    file = BytesIO()
    FigureCanvasAgg(figure).print_png(file)  # type: ignore[no-untyped-call]
    return file.getvalue()


def landscape(codes: Floats, scores: Floats, picks: Ints, ranks: Ints, name: str) -> bytes:
    """The first two axes of (decoys, axes) codes; with one axis, that against the score."""
    figure, (axes,) = _figure(3.5)
    x, y = codes[:, 0], codes[:, 1] if codes.shape[1] > 1 else scores
    rows = _sample(len(codes))
    rows = rows[np.argsort(np.nan_to_num(scores[rows], nan=-np.inf))]  # the best lie on top
    known = scores[np.isfinite(scores)]
    low, high = np.quantile(known, [0.02, 1]) if len(known) else (0, 1)
    dots = axes.scatter(x[rows], y[rows], _area(len(rows)), scores[rows], lw=0, plotnonfinite=True)
    dots.set(cmap=POOR_TO_GOOD, clim=(low, high))
    bar = figure.colorbar(dots, pad=0.015, aspect=30)
    bar.ax.spines[:].set_visible(False)
    _label(bar.ax, "", "Score")
    _mark(axes, x[picks], y[picks], ranks)
    _label(axes, f"{name} 1", f"{name} 2" if codes.shape[1] > 1 else "Score")
    return png_of(figure)


def errors(whole: Floats, picks: Ints, by_residue: Floats, residues: Residues) -> bytes:
    """The histogram of the models' errors, and the mean error along the chain."""
    figure, (left, right) = _figure(2.4, 2)
    known = whole[np.isfinite(whole)]
    last = np.quantile(known, 0.995) if len(known) > 1000 else known.max()
    left.hist(known.clip(max=last), min(50, 5 + len(known) // 6), color=ACCENT, alpha=0.85)
    for error in whole[picks].clip(max=last):
        left.axvline(error, color=SECOND, lw=1)
    left.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    _label(left, "Reconstruction error (Å²)", "Models")
    places, title = _places(residues)
    right.fill_between(places, by_residue, color=ACCENT, alpha=0.2, lw=0)
    right.plot(places, by_residue, color=ACCENT, lw=1)
    right.margins(x=0)
    right.set_ylim(bottom=0)
    _label(right, title, "Mean error (Å²)")
    return png_of(figure)


def against_truth(scores: Floats, truth: Floats, picks: Ints, ranks: Ints) -> bytes:
    figure, (axes,) = _figure(2.8)
    rows = _sample(len(scores))
    axes.scatter(scores[rows], truth[rows], _area(len(rows)), ACCENT, lw=0, alpha=0.55)
    _mark(axes, scores[picks], truth[picks], ranks)
    _label(axes, "Score", "True GDT_TS")
    return png_of(figure)


def profile(quality: Floats, residues: Residues) -> bytes:
    """One model's (residues,) quality from 0 to 1, in the colours of its picture."""
    figure = Figure((5.0, 0.62), _DOTS_AN_INCH)
    axes = figure.add_axes((0.04, 0.26, 0.945, 0.64))
    places = _places(residues)[0]
    width = 72 * 5.0 / (np.ptp(places) + 1)  # in points, so that the bars just touch
    bars = axes.vlines(places, 0, np.nan_to_num(quality), lw=width, capstyle="butt")
    bars.set_color(POOR_TO_GOOD(quality).tolist())
    axes.set(xlim=(places[0] - 0.5, places[-1] + 0.5), ylim=(0, 1), yticks=[0, 1])
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    _label(axes, "", "")
    axes.tick_params(labelsize=6.5, length=2, pad=1.5)
    return png_of(figure)


def _figure(height: float, panels: int = 1) -> tuple[Figure, list[Axes]]:
    figure = Figure((_WIDTH, height), _DOTS_AN_INCH, layout="constrained")
    return figure, list(figure.subplots(1, panels, squeeze=False)[0])


def _label(axes: Axes, x: str, y: str) -> None:
    axes.set_xlabel(x, color=MUTED, size=_TEXT_SIZE, parse_math=False)
    axes.set_ylabel(y, color=MUTED, size=_TEXT_SIZE, parse_math=False)
    axes.tick_params(color=LINE, labelcolor=MUTED, labelsize=_TEXT_SIZE - 1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(LINE)


def _mark(axes: Axes, x: Floats, y: Floats, ranks: Ints) -> None:
    """The best picks lie close together, so their numbers stand off all around them."""
    axes.scatter(x, y, 40, facecolors="none", edgecolors=INK, lw=0.9)
    axes.margins(0.09)
    if not len(ranks):
        return
    across, up = (x - x.mean()) / np.ptp(axes.get_xlim()), (y - y.mean()) / np.ptp(axes.get_ylim())
    outward = np.arctan2(up, 2 * across)
    angles = outward.min() + 2 * np.pi / len(ranks) * outward.argsort().argsort()
    for rank, angle, *place in zip(ranks, angles, x, y, strict=True):
        axes.annotate(
            str(rank),
            (place[0], place[1]),
            (17 * np.cos(angle), 17 * np.sin(angle)),
            textcoords="offset points",
            ha="center",
            va="center",
            color="white",
            size=_TEXT_SIZE - 1.5,
            weight="bold",
            bbox={"boxstyle": "circle,pad=0.25", "fc": INK, "lw": 0},
            arrowprops={"arrowstyle": "-", "color": INK, "lw": 0.6, "shrinkA": 0, "shrinkB": 3},
        )


def _sample(count: int) -> Ints:
    return np.random.default_rng(0).permutation(count)[:MOST_POINTS]


def _area(count: int) -> float:
    return float(np.clip(400 / np.sqrt(count), 2.5, 32))


def _places(residues: Residues) -> tuple[Ints, str]:
    if (np.diff(residues.numbers) > 0).all():
        return residues.numbers, "Residue"
    return np.arange(1, len(residues) + 1), "Position"
