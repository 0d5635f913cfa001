"""Every test of the window fails if it leaves a thread, a process or a widget behind."""

import gc
import multiprocessing
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication

from decoygui.gui.open_pool import OpenPool
from decoygui.gui.shell.window import MainWindow
from decoygui.gui.structure.renderers import best_renderer
from decoygui.gui.theme import apply_theme
from decoygui.gui.workbench import Workbench
from decoygui.jobs.worker import Worker
from tests.gui.using import made_up_pool, settle, write_models

QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


@pytest.fixture(scope="session")
def qapp_args():
    """Off the screen, where focus and the pointer move only when a test moves them.

    An X server moves them in its own time, and with no window manager it never gives the keyboard
    back after a dialog. OpenGL still comes from the display.
    """
    return ["decoygui", "-platform", "offscreen"]


@pytest.fixture(scope="session")
def keras_worker():
    """One process for all the tests that train, since importing Keras takes seconds."""
    with Worker() as worker:
        yield worker


@pytest.fixture(scope="session")
def _renderer(qapp):
    """Otherwise the first structure would import OpenGL on a thread, and be drawn late."""
    best_renderer()


@pytest.fixture(autouse=True)
def _clean_slate(qapp, _renderer, tmp_path):
    for kind in (QSettings.Format.IniFormat, QSettings.Format.NativeFormat):
        QSettings.setPath(kind, QSettings.Scope.UserScope, str(tmp_path / "preferences"))
    qapp.setStyle("Fusion")
    apply_theme("light")
    threads, processes = set(threading.enumerate()), set(multiprocessing.active_children())
    widgets = set(QApplication.topLevelWidgets())
    gc.disable()  # a collection on a job's thread could destroy Qt objects
    yield
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)  # all that the test made is still in the youngest generation
    gc.enable()
    assert set(threading.enumerate()) <= threads
    started = set(multiprocessing.active_children()) - processes
    assert not {each for each in started if each is not getattr(qapp, "shared_process", None)}
    left = set(QApplication.topLevelWidgets()) - widgets
    assert not {each for each in left if each.windowType() != Qt.WindowType.ToolTip}


@pytest.fixture
def bench(qtbot):
    """A workbench with no window. Keras work would run on its thread: see `keras_bench`."""
    bench = Workbench()
    yield bench
    bench.close()


@pytest.fixture
def keras_bench(qtbot, qapp, keras_worker):
    bench = Workbench(keras_worker)
    yield bench
    bench.close()
    qapp.shared_process = keras_worker._process


@pytest.fixture
def show(qtbot):
    """``show(widget)`` puts it on screen, and closes it after the test."""

    def forget_marks(widget):
        if isinstance(widget, MainWindow):
            # Or it would ask before it closes.
            widget.projects.may_drop = widget._may_drop_panels = lambda *_: True

    def show(widget, size=(800, 600)):
        qtbot.addWidget(widget, before_close_func=forget_marks)
        widget.resize(*size)
        widget.show()
        settle()
        return widget

    return show


@pytest.fixture
def finish(qtbot):
    """``finish(bench)`` waits until every job has ended and the panels have drawn."""

    return Workbench.finish


@pytest.fixture
def open_pool():
    """``open_pool(bench, pool)`` makes it the current pool, and starts no job."""

    def open_pool(bench, pool):
        entry = OpenPool(pool)
        bench.state.add([entry])
        return entry

    return open_pool


@pytest.fixture
def window(bench, show):
    """The main window, which trains only when it is asked to."""
    bench.trains_by_itself = False
    return show(MainWindow(bench), (1366, 720))


@pytest.fixture
def ranked(window, open_pool, finish):
    """The window with `tests.gui.using.made_up_pool` open."""
    open_pool(window.bench, made_up_pool())
    finish(window.bench)
    return window


@pytest.fixture(scope="session")
def decoy_folder(tmp_path_factory):
    """Twelve models of ubiquitin, each noisier than the last, and one file that is no model."""
    folder = tmp_path_factory.mktemp("inputs") / "ubiquitin"
    write_models(folder, range(12))
    (folder / "broken.pdb").write_bytes(b"")
    return folder
