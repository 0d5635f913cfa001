"""Starting the window."""

import gc
import importlib
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from decoygui.gui import inputs
from decoygui.gui.shell.window import MainWindow
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.jobs.worker import Worker

ICON = Path(__file__).parents[1] / "resources" / "icon.svg"
_KERAS_USER = "decoygui.embedding.networks.training"

# Each time Qt calls into Python, it waits this long for a busy job to let go of the interpreter.
# At the usual 5 ms, one repaint can take seconds.
_SWITCH_SECONDS = 0.0002


def run(paths: list[Path], demo: bool) -> int:
    with main_window() as window:
        window.show()
        if demo:
            inputs.open_example(window.bench)
        if paths:
            inputs.open_paths(window.bench, paths)
        signal.signal(signal.SIGINT, lambda *_: window.close())
        return QApplication.exec()


@contextmanager
def main_window() -> Iterator[MainWindow]:
    """The window with its application and its worker, none of which outlives the block."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    app = QApplication.instance() or QApplication(["decoygui"])
    app.setApplicationName("decoygui")
    QApplication.setDesktopFileName("decoygui")
    QApplication.setStyle("Fusion")
    QApplication.setWindowIcon(QIcon(str(ICON)))
    switch_seconds = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    collector = GarbageCollector(interval=0.25)  # one on another thread could destroy Qt objects
    # By name, so that this process need not import the autoencoder, nor the worker Qt.
    warm_up: Callable[[], Any] = partial(importlib.import_module, _KERAS_USER)
    with Worker(warm_up) as worker:
        bench = Workbench(worker)
        window = MainWindow(bench)
        QTimer.singleShot(200, window, partial(_get_ready, bench, worker))
        try:
            yield window
        finally:
            bench.close()
            collector.timer.stop()
            gc.enable()
            sys.setswitchinterval(switch_seconds)


def _get_ready(bench: Workbench, worker: Worker) -> None:
    """Import what the first drop will need, while the user looks for a folder."""

    def work(job: Job) -> None:
        worker.start()
        for name in ("load", "rank", "cluster", "train"):
            job.check()
            importlib.import_module(f"decoygui.workflows.{name}")

    if bench.jobs.requests:
        worker.start()
    else:
        bench.jobs.submit("", work, lambda _: None)
