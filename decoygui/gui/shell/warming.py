"""Doing ahead what would make the first drop pause, while the user looks for a folder."""

import importlib

import numpy as np
from PySide6.QtCore import QSize, QTimer

from decoygui.gui.shell.window import MainWindow
from decoygui.gui.structure.renderers import renderer_is_ready
from decoygui.jobs.job import Job
from decoygui.jobs.worker import Worker
from decoygui.residues import Residues


def warm_up(window: MainWindow, worker: Worker) -> None:
    """The panels come first: while another thread imports, building them takes much longer."""
    QTimer.singleShot(50, window, window.workspace.build_ahead)
    QTimer.singleShot(500, window, lambda: _load_libraries(window, worker))


def _load_libraries(window: MainWindow, worker: Worker) -> None:
    def work(job: Job) -> None:
        for name in ("load", "rank", "cluster", "train"):
            job.check()
            importlib.import_module(f"decoygui.workflows.{name}")

    worker.start()
    if not window.bench.jobs.requests and not window.bench.state.pools:
        window.bench.jobs.submit("", work, lambda _: None)
    _compile_shaders(window)


def _compile_shaders(window: MainWindow) -> None:
    if not renderer_is_ready():
        QTimer.singleShot(50, window, lambda: _compile_shaders(window))
        return

    from decoygui.gui.structure.camera import Camera
    from decoygui.gui.structure.picture import Picture
    from decoygui.gui.structure.scene import Shape

    residues, ca = Residues.single_chain("GGG"), np.eye(3, dtype=np.float32) * 2.7
    for opacity in (255, 128):
        shape = Shape(residues, ca, np.ones(3, bool), np.full((3, 4), opacity, np.uint8))
        Picture([shape]).draw(Camera(), QSize(64, 64), smooth=False)
