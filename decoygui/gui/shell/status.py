"""The bar of counts and progress, and the banner for what the user must not miss."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QSizePolicy, QStatusBar

from decoygui.gui.controls import Label, ShortLabel, row_of, tool_button
from decoygui.gui.job_queue import JobQueue, Request
from decoygui.gui.jobs_panel import JobProgress
from decoygui.gui.workbench import Workbench
from decoygui.wording import counted


class StatusBar(QStatusBar):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(sizeGripEnabled=False)
        self._bench = bench
        self.counts, self.stage, self.tip = Label(), Label(), ShortLabel(tone="muted")
        self.counts.setContentsMargins(6, 0, 6, 0)
        self.stage.setMaximumWidth(520)
        self.bar = JobProgress()
        self.stop = tool_button(
            "stop", "Finish now, and keep the result so far", self._stop, "Stop"
        )
        self.cancel = tool_button("close", "Cancel this job", self._cancel, "Cancel")
        # All are permanent, because a message would hide the counts.
        for widget in (self.counts, self.tip, self.stage, self.bar, self.stop, self.cancel):
            self.addPermanentWidget(widget, widget is self.tip)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)

        self._recount = QTimer(self, singleShot=True, interval=0)
        self._recount.timeout.connect(self._count)
        state = bench.state
        for signal in (state.visible_changed, state.selection_changed, state.marks_changed):
            signal.connect(self._recount.start)
        for queue in (bench.jobs, bench.lookups):
            queue.changed.connect(self._show_job)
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

    def _shown(self) -> tuple[JobQueue, Request] | None:
        for queue in (self._bench.lookups, self._bench.jobs):
            if queue.running is not None and queue.running.listed:
                return queue, queue.running
        return None

    def _show_job(self) -> None:
        shown = self._shown()
        if shown is None and any(each.listed for each in self._bench.jobs.requests):
            return  # the next is about to start, and the bar should not flicker
        for widget in (self.stage, self.bar, self.cancel):
            widget.setVisible(shown is not None)
        self.stop.setVisible(shown is not None and shown[1].stoppable)
        if shown is not None:
            request = shown[1]
            self.stage.setText(request.stage)
            self.bar.follow(request)

    def _stop(self) -> None:
        if shown := self._shown():
            shown[0].stop(shown[1])

    def _cancel(self) -> None:
        if shown := self._shown():
            shown[0].cancel(shown[1])


class Banner(QFrame):
    """Shows the last few messages until it is closed. The log keeps them all."""

    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.label = Label(wrap=True)
        self.close_button = tool_button("close", "Close this message", self.clear)
        self._messages: dict[str, tuple[str | None, str]] = {}  # each text, its topic and its tone
        layout = row_of(self.label, self.close_button)
        layout.setContentsMargins(10, 3, 3, 3)
        layout.setStretchFactor(self.label, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def say(self, text: str, tone: str, topic: str | None = None) -> None:
        self._messages[text] = (topic, tone)
        self._show()

    def clear(self, topic: str | None = None) -> None:
        """Take down all the messages, or those of a job that is being done again."""
        kept = {text: about for text, about in self._messages.items() if about[0] != topic}
        self._messages = {} if topic is None else kept
        self._show()

    def _show(self) -> None:
        texts = list(self._messages)[-3:]
        failed = any(self._messages[text][1] == "problem" for text in texts)
        self.label.say("\n".join(texts), "problem" if failed else "warning")
        self.setVisible(bool(texts))
