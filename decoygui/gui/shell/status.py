"""The bar of counts and progress."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from decoygui.gui.controls import Label, ShortLabel
from decoygui.gui.job_controls import JobControls
from decoygui.gui.request import Request, Status
from decoygui.gui.workbench import Workbench
from decoygui.wording import counted


class StatusBar(QStatusBar):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(sizeGripEnabled=False)
        self._bench = bench
        self.counts, self.stage, self.tip = Label(), Label(), ShortLabel(tone="muted")
        self.counts.setContentsMargins(6, 0, 6, 0)
        self.stage.setMaximumWidth(520)
        self.controls = JobControls(bench)
        # All are permanent, because a message would hide the counts.
        for widget in (self.counts, self.tip, self.stage, self.controls):
            self.addPermanentWidget(widget, widget is self.tip)
        self.setMinimumHeight(self.controls.cancel.sizeHint().height() + 6)

        self._recount = QTimer(self, singleShot=True, interval=0)
        self._recount.timeout.connect(self._count)
        state = bench.state
        for signal in (state.visible_changed, state.selection_changed, state.marks_changed):
            signal.connect(self._recount.start)
        for queue in bench.queues:
            queue.changed.connect(self._show_job)
            queue.ended.connect(self._confirm)
        self._show_job()

    def _count(self) -> None:
        state = self._bench.state
        entries, flags = state.listed, state.joined("flags")
        masks = (state.joined("visible"), state.joined("selected"), flags > 0, flags < 0)
        models, (shown, selected, flagged, rejected) = len(flags), map(np.count_nonzero, masks)
        parts = [
            counted(models, "model") + (f" in {len(entries):,} pools" if len(entries) > 1 else ""),
            f"{shown:,} in view" if shown < models else "",
            f"{selected:,} selected",
            f"{flagged:,} flagged" if flagged else "",
            f"{rejected:,} rejected" if rejected else "",
        ]
        self.counts.setText("  ·  ".join(filter(None, parts)) if entries else "")

    def _show_job(self) -> None:
        running = (self._bench.lookups.running, self._bench.jobs.running)
        request = next((each for each in running if each and each.listed), None)
        if request is None and any(each.listed for each in self._bench.jobs.requests):
            return  # the next is about to start, and the bar should not flicker
        self.stage.say(request.stage if request else "")
        self.controls.follow(request)

    def _confirm(self, request: Request) -> None:
        """A file that is written changes nothing else in the window."""
        if request.status is Status.DONE and request.topic in ("export", "save project"):
            self.tip.setText(f"{request.title} is done.")
