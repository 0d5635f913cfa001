"""Starting the window."""

import importlib
import locale
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from decoygui.gui import inputs
from decoygui.gui.garbage import Collector
from decoygui.gui.projects.autosave import Autosave
from decoygui.gui.shell.warming import warm_up
from decoygui.gui.shell.window import MainWindow
from decoygui.gui.workbench import Workbench
from decoygui.jobs.worker import Worker

ICON = Path(__file__).parents[1] / "resources" / "icon.svg"
_KERAS_USER = "decoygui.embedding.networks.training"

# Each time Qt calls into Python, it waits this long for a busy job to let go of the interpreter.
# At the usual 5 ms, one repaint can take seconds.
_SWITCH_SECONDS = 0.0002


def run(paths: list[Path], demo: bool) -> int:
    with main_window() as window:
        if window.height() >= window.screen().availableSize().height():
            window.showMaximized()  # or the title bar would push the status bar off the screen
        else:
            window.show()
        autosave = Autosave(window)
        if not autosave.offer_recovery():
            if demo:
                inputs.open_example(window.bench)
            if paths:
                inputs.open_paths(window.bench, paths)
        _heed_signals(window)
        status = QApplication.exec()
        autosave.close(keep=status != 0)
        return status


def _heed_signals(window: MainWindow) -> None:
    """At a shutdown, or when the terminal closes, nobody can answer a question."""
    # A handler may run in the midst of any other work, so closing waits for the event loop.
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, lambda *_: QApplication.exit(1))


@contextmanager
def main_window() -> Iterator[MainWindow]:
    """The window with its application and its worker, none of which outlives the block."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    app = QApplication.instance() or QApplication(["decoygui"])
    locale.setlocale(locale.LC_NUMERIC, "C")  # Qt would have C libraries write decimal commas
    app.setApplicationName("decoygui")
    QApplication.setDesktopFileName("decoygui")
    QApplication.setStyle("Fusion")
    QApplication.setWindowIcon(QIcon(str(ICON)))
    switch_seconds = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    # By name, so that this process need not import the autoencoder, nor the worker Qt.
    import_keras: Callable[[], Any] = partial(importlib.import_module, _KERAS_USER)
    with Worker(import_keras) as worker:
        bench = Workbench(worker)
        window = MainWindow(bench)
        warm_up(window, worker)
        collector = Collector(bench)
        try:
            yield window
        finally:
            bench.close()
            collector.close()
            sys.setswitchinterval(switch_seconds)
