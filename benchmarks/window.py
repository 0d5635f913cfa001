"""How quickly the window starts and answers. It needs a display, such as ``xvfb-run``'s.

python -m benchmarks.window [start] [answers] [jobs]
"""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, QSettings, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.generated import PAPER_NATIVES, generated_pool
from benchmarks.timing import report, seconds
from decoygui.columns import Better, Column, Role
from decoygui.geometry.cluster_settings import ClusterSettings
from decoygui.gui import analysis, exporting, inputs
from decoygui.gui.app import main_window
from decoygui.gui.colouring import colour_map
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.structure.renderers import best_renderer

SIZE = 1366, 768
LEFT = Qt.MouseButton.LeftButton

BARE = f"""
import os, pyqtgraph as pg
app, window = pg.mkQApp(), pg.PlotWidget()
window.resize{SIZE}; window.show(); app.processEvents(); window.repaint(); os._exit(0)
"""
OURS = """
import os, sys
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv.pop())
def leave():
    QApplication.processEvents()
    [window.repaint() for window in QApplication.topLevelWidgets()]
    os._exit(0)
QApplication.exec = leave
from decoygui.cli.main import main
main()
"""


def start(folder):
    def run(code):
        subprocess.run([sys.executable, "-c", code, folder], check=True)

    times = [[seconds(lambda code=code: run(code), 1) for code in (OURS, BARE)] for _ in range(5)]
    ours, bare = np.min(times, axis=0)
    report("Start to a usable window", ours, "a bare pyqtgraph window", bare)


def idle(milliseconds):
    """Unlike ``QTest.qWait``, this lets other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def made_up_pool(size):
    """A few real folds with noise, and random scores. Only the amount of data matters here."""
    from decoygui.workflows.example import example_path
    from decoygui.workflows.load import load

    random, example = np.random.default_rng(0), load(example_path())
    rows = np.arange(size) % len(example)
    score = random.random(size)
    columns = [
        Column("rank", np.argsort(np.argsort(-score)) + 1, Role.DETAIL, Better.LOWER),
        Column("score", score, Role.SCORE, Better.HIGHER),
        *(Column(f"term_{n}", random.normal(size=size), Role.SCORE) for n in range(10)),
    ]
    codes = random.normal(size=(size, 2)) + random.normal(size=(6, 2))[rows % 6] * 3
    names = np.array([f"run.out:S_{row:08}" for row in range(size)], object)
    pool = replace(example.take(rows), models=names, columns={})
    return pool.with_columns(*columns).with_embedding("pca", codes.astype(np.float32))


def plain_recolouring(pool):
    plot, brushes = pg.PlotWidget(), [pg.mkBrush(*rgba) for rgba in colour_map().tolist()]
    item = pg.ScatterPlotItem(pos=pool.embeddings["pca"], size=3, pen=None)
    plot.addItem(item)
    plot.resize(740, 310)
    plot.show()
    idle(100)

    def recolour():
        item.setBrush([brushes[index] for index in (pool["score"] * 255).astype(int).tolist()])
        plot.viewport().repaint()

    best = seconds(recolour)
    plot.close()
    return best


def answers(window, size):
    """The median of five, from the event to the end of the painting, in all the panels."""
    pool, state = made_up_pool(size), window.bench.state
    state.add([OpenPool(pool)])
    best_renderer()
    landscape, ranking = map(window.workspace.bring_forward, ("Landscape", "Ranking"))
    idle(500)
    window.bench.finish()
    view, table, turns = landscape.scatter.viewport(), ranking.table, count(1)

    def timed(act, before=int):
        times = []
        for _ in range(5):
            before(turn := next(turns))
            window.bench.settle()
            times.append(seconds(lambda turn=turn: (act(turn), window.bench.settle()), 1))
            window.bench.finish()
        return float(np.median(times))

    def hover(turn):
        spot, none = QPointF(300 + turn, 150), Qt.MouseButton.NoButton
        keys = Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(
            view, QMouseEvent(QEvent.Type.MouseMove, spot, spot, none, none, keys)
        )

    def draw_lasso(turn):
        QTest.mousePress(view, LEFT, pos=QPoint(100 + turn, 30))
        for corner in (QPoint(450, 30), QPoint(450, 220), QPoint(100, 220)):
            QTest.mouseMove(view, corner)

    def end_lasso(turn):
        QTest.mouseRelease(view, LEFT, pos=QPoint(100, 220))

    def sort_by(name):
        table.horizontalHeader().sectionClicked.emit(table.rows.sheet.names.index(name))

    recolour = timed(lambda turn: landscape.colour_by.choose(f"term_{turn % 10}"))
    if size <= 60_000:
        report("Recolour", recolour, "a plain ScatterPlotItem", plain_recolouring(pool))
    found = {"recolour": recolour, "hover": timed(hover), "lasso": timed(end_lasso, draw_lasso)}
    for title in ("Walk", "Structure"):
        window.workspace.docks[title].hide()
    found["lasso with no 3D view"] = timed(end_lasso, draw_lasso)
    window.workspace.reset()
    state.select([0])
    found["sort"] = timed(lambda turn: sort_by(f"term_{turn % 10}"))
    found["sort by name"] = timed(lambda turn: (table.rows.sheet._orders.clear(), sort_by("model")))
    sort_by("rank")
    found["next structure"] = timed(lambda turn: QTest.keyClick(table, Qt.Key.Key_Down))
    found["search"] = timed(lambda turn: ranking.search.setText(str(turn % 10)))
    state.show_all()
    window.bench.settle()
    ranking.add_range("term_0")
    found["filter"] = timed(lambda turn: ranking.editors[0].low.setText(f"-0.{turn}"))
    print(f"{size:,} decoys, ms:", ", ".join(f"{k} {1000 * v:.0f}" for k, v in found.items()))
    window.bench.close_pools(state.pools)


def jobs(window, folder):
    """The whole job on a drop of 60,000 decoys, then a native, a save, and Cancel."""
    decoys, native = generated_pool("1hhp", 60_000), PAPER_NATIVES / "1hhp.pdb"
    bench, table, freezes, first = window.bench, window.ranking_panel().table, {}, []
    began = last = time.perf_counter()

    def tick():
        nonlocal last
        running = bench.jobs.running or bench.lookups.running
        job, now = running.topic if running else "between jobs", time.perf_counter()
        freezes[job], last = max(freezes.get(job, 0), now - last), now
        if not first and "rank" in table.rows.sheet.columns:
            table.viewport().repaint()
            first.append(time.perf_counter() - began)

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    bench.trains_by_itself = True
    inputs.open_paths(bench, [decoys])
    bench.finish()
    entry = bench.state.current
    for name in ("ranking.csv", "report.html"):
        exporting.export(bench, exporting.every_row([entry]), folder / name)
    bench.finish()
    whole = time.perf_counter() - began
    print(
        f"First ranked table: {first[0]:.1f} s, {first[0] / whole:.0%} of the whole {whole:.1f} s"
    )
    inputs.set_native(bench, entry, native)
    bench.finish()
    window.projects.save_to(folder / "work.decoyproj")
    bench.finish()
    timer.stop()
    for each in bench.history:
        if each.error is not None:
            raise each.error
    print("Jobs, s:", ", ".join(f"{each.topic} {each.seconds:.1f}" for each in bench.history))
    print("Longest freeze, ms:", ", ".join(f"{k} {1000 * v:.0f}" for k, v in freezes.items()))

    bench.model_settings.epochs, waits = 1000, {}
    for name, begin, delay in (
        ("open", lambda: inputs.open_paths(bench, [decoys]), 200),
        ("rank", lambda: analysis.rank(bench, entry, "consensus"), 500),
        ("cluster", lambda: analysis.cluster(bench, entry, ClusterSettings(radius=3)), 200),
        ("native", lambda: inputs.set_native(bench, entry, native), 300),
        ("train", lambda: analysis.train(bench, entry), 4000),
    ):
        begin()
        QTimer.singleShot(delay, lambda name=name: waits.update({name: time.perf_counter()}))
        QTimer.singleShot(delay, bench.jobs.cancel_all)
        bench.finish()
        waits[name] = time.perf_counter() - waits[name]
    print("Cancel, ms:", ", ".join(f"{name} {1000 * wait:.0f}" for name, wait in waits.items()))


def main(parts):
    with tempfile.TemporaryDirectory() as name:
        if "start" in parts:
            start(name)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, name)
        with main_window() as window:
            window.resize(*SIZE)
            window.show()
            window.bench.trains_by_itself = False
            idle(3000)  # as a user takes to find a folder
            window.bench.finish()
            if "jobs" in parts:
                jobs(window, Path(name))
                window.bench.trains_by_itself = False
                window.bench.close_pools(window.bench.state.pools)
            if "answers" in parts:
                for size in (60_000, 600_000):
                    answers(window, size)


if __name__ == "__main__":
    main(sys.argv[1:] or ["start", "answers", "jobs"])
