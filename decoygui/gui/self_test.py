"""The main job, done in the real window, to check an installation."""

import csv
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings
from PySide6.QtGui import QImage

from decoygui.gui import exporting, inputs
from decoygui.gui.app import main_window
from decoygui.gui.landscape.panel import LandscapePanel
from decoygui.gui.request import Status
from decoygui.gui.shell.window import MainWindow
from decoygui.gui.structure.panel import StructurePanel
from decoygui.gui.structure.renderers import best_renderer
from decoygui.gui.workbench import Workbench
from decoygui.problems import Problem

_FEWEST_COLOURS = 40  # bare axes and lettering have fewer


class SelfTestFailed(Problem):
    pass


def self_test(passed: Callable[[str], None]) -> None:
    """The user's own preferences are neither read nor changed."""
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        # Qt hands an error in a slot to this hook, and carries on.
        errors: list[BaseException] = []
        hook, sys.excepthook = sys.excepthook, lambda _, error, __: errors.append(error)
        try:
            with main_window() as window:
                window.show()
                inputs.open_example(window.bench)
                check_window(window, Path(folder), passed)
        finally:
            sys.excepthook = hook
            if errors:
                raise SelfTestFailed("".join(traceback.format_exception(errors[0])))


def check_window(window: MainWindow, folder: Path, passed: Callable[[str], None]) -> None:
    """Follow a pool that is being opened through to an exported ranking."""

    def require(step: str, worked: object) -> None:
        if not worked:
            raise SelfTestFailed(f"The self-test failed at this step: {step}.")
        passed(step)

    bench, state = window.bench, window.bench.state
    _finish(bench)
    pool, training = state.pool, state.training
    require("load", pool is not None and len(pool))
    assert pool is not None
    require("rank", "score" in pool.columns and np.isfinite(pool["score"]).all())
    require("cluster", "cluster" in pool.columns)
    require("train", training is not None and np.isfinite(pool["reconstruction_error"]).all())

    best_renderer()
    for title in window.workspace.slots:
        window.workspace.bring_forward(title)
        _finish(bench)
    landscape, structure = map(window.workspace.bring_forward, ("Landscape", "Structure"))
    assert isinstance(landscape, LandscapePanel) and isinstance(structure, StructurePanel)
    _finish(bench)
    for step, view in (("landscape", landscape.scatter), ("structure", structure.viewer)):
        view.save(folder / f"{step}.png")
        require(f"draw the {step}", _count_colours(folder / f"{step}.png") >= _FEWEST_COLOURS)

    exporting.export(bench, exporting.every_row(state.pools), folder / "ranking.csv")
    _finish(bench)
    with (folder / "ranking.csv").open(encoding="utf-8", newline="") as file:
        models = [row["model"] for row in csv.DictReader(file)]
    require("export", models == pool.models[np.argsort(pool["rank"])].tolist())


def _finish(bench: Workbench) -> None:
    bench.finish()
    for request in bench.history:
        if request.status is Status.FAILED:
            raise SelfTestFailed(f"{request.title} failed. {request.details or request.problem}")


def _count_colours(path: Path) -> int:
    """Greys aside."""
    image = QImage(path).convertToFormat(QImage.Format.Format_RGBA8888)
    rgb = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[::7, :3]
    return len(np.unique(rgb[np.ptp(rgb, axis=1) > 50], axis=0))
