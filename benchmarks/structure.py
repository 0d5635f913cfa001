"""From selecting the next model to its cartoon, strip and map on screen. The target is 50 ms.

Needs a display: ``xvfb-run -s "-screen 0 1600x1000x24" python -m benchmarks.structure``.
"""

import time

import numpy as np
from PySide6.QtWidgets import QApplication

from decoygui.columns import Column, Role
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.structure.panel import StructurePanel
from decoygui.gui.structure.renderers import best_renderer
from decoygui.gui.workbench import Workbench
from decoygui.pool import Pool
from tests.pools import pool_of
from tests.ubiquitin import ubiquitin

STEPS = 15


def pool_of_copies(copies: int, count: int) -> Pool:
    """Each model is so many ubiquitins on a grid, with some noise."""
    places = np.argwhere(np.ones((3, 3, 3)))[:copies] * 28
    ca = np.concatenate(ubiquitin() + places[:, None]).astype(np.float32)
    noise = np.random.default_rng(0).standard_normal((count, len(ca), 3), np.float32)
    return pool_of(ca + 0.1 * noise).with_columns(
        Column("rank", np.arange(count) + 1, Role.SCORE),
        Column("plddt", 80 + 10 * noise[:, :, 0], Role.SCORE),
    )


def main() -> None:
    app, bench = QApplication([]), Workbench()
    print("Drawing with", type(best_renderer()).__name__)
    panel = StructurePanel(bench)
    panel.resize(380, 660)
    panel.show()
    for copies, count in [(2, 60_000), (6, 1000), (13, 1000), (27, 1000)]:
        pool = pool_of_copies(copies, count)
        bench.state.add([OpenPool(pool)])
        times = []
        for row in range(STEPS):
            start = time.perf_counter()
            bench.state.select([row])
            for _ in range(3):  # the refresh, the plots' own updates, and the painting
                app.processEvents()
            times.append(time.perf_counter() - start)
        size = f"{len(pool):,} models of {len(pool.residues):,} residues"
        print(f"Next structure, {size}: {1000 * np.median(times):.0f} ms", flush=True)
    bench.close()


if __name__ == "__main__":
    main()
