import gc
import weakref

import pytest
from PySide6.QtWidgets import QWidget

from decoygui.gui import inputs
from decoygui.gui.shell.window import MainWindow
from decoygui.gui.workbench import Workbench
from decoygui.jobs.worker import Worker
from tests.gui.faults import dying
from tests.gui.using import NATIVE, drop, panel, press


@pytest.fixture
def bench(qtbot):
    with Worker() as worker:
        bench = Workbench(worker)
        yield bench
        bench.close()


@pytest.mark.parametrize("end", [dying.killed, dying.out_of_memory])
def test_a_training_that_dies_says_why_and_harms_nothing(window, entry, monkeypatch, end):
    monkeypatch.setattr("decoygui.workflows.train.train", lambda *given: given[-1].offload(end))
    pool = entry.pool
    press(window, "Ctrl+T")
    window.bench.finish()
    assert "memory" in window.banner.label.text()
    assert entry.pool is pool and panel(window, "Landscape").space.currentText() == "pca"
    assert window.menus.actions["Train"].isEnabled()


def test_thirty_trainings_leave_only_the_last_in_memory(keras_bench, show, folder):
    bench, made, objects = keras_bench, [], []
    bench.model_settings.epochs = 1
    window = show(MainWindow(bench), (1366, 720))
    drop(window, folder)
    for title in ("Errors", "Walk", "Neighbours"):  # each keeps something of the pool
        panel(window, title)
    for _ in range(30):
        bench.finish()
        made += map(weakref.ref, (bench.state.training.model, bench.state.pool))
        objects.append(len(window.findChildren(QWidget)))
        press(window, "Ctrl+T")
    bench.finish()
    bench.close()
    gc.collect()
    assert not any(request.error for request in bench.history)
    assert sum(each() is not None for each in made[2:]) == 0
    assert objects[-1] <= objects[1]


def test_a_closed_pool_is_freed(window, folder):
    """With no collection, since the window sets what it has read aside from those."""
    drop(window, folder)
    window.bench.finish()
    inputs.set_native(window.bench, window.bench.state.current, NATIVE)
    window.bench.finish()
    panel(window, "Evaluate").start.click()
    coordinates = weakref.ref(window.bench.state.pool.ca)
    window.bench.state.select([1, 2])
    for title in window.workspace.slots:
        panel(window, title)
        window.bench.finish()
    press(window, "Ctrl+W")
    window.bench.finish()
    window.bench.close()  # a thread lets go of its last job in its own time
    assert coordinates() is None
