"""Collecting garbage on the window's thread, since on another that could destroy Qt objects."""

import gc

from PySide6.QtCore import QObject, QTimer

from decoygui.gui.request import Request
from decoygui.gui.workbench import Workbench


class Collector(QObject):
    """A full collection is a pause, so it waits for the jobs and skips what will last anyway."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._topics: set[str] = set()
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._collect)
        self._timer.start()
        for queue in bench.queues:
            queue.ended.connect(self._set_aside)
        gc.disable()

    def close(self) -> None:
        self._timer.stop()
        gc.unfreeze()
        gc.enable()

    def _set_aside(self, request: Request) -> None:
        """Reading files makes many lasting objects, and so do a first job's imports and kernels."""
        if request.topic in ("open", "add") or request.topic not in self._topics:
            self._topics.add(request.topic)
            gc.freeze()

    def _collect(self) -> None:
        new_objects, small_collections, _ = gc.get_count()
        if new_objects > 700:
            gc.collect(0)
        elif small_collections > 20 and not self._bench.requests:
            gc.collect()
