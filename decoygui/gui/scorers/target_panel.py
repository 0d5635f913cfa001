"""What Fit and Evaluate share: the targets, one job that can be cancelled, and its warnings."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from weakref import ref

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from decoygui.gui.controls import Label, allow, row_of
from decoygui.gui.form import SettingsForm
from decoygui.gui.panel import Panel
from decoygui.gui.scorers.target_picker import TargetPicker
from decoygui.gui.scorers.targets import TOPIC
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.pool import Pool

Answer = TypeVar("Answer")


class TargetPanel(Panel):
    verb = ""  # on the button, and the topic of the job
    stoppable = False  # whether the job can end early and keep what it has

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.topics = (self.verb, TOPIC)
        self.picker = TargetPicker(bench)
        self.start = QPushButton(self.verb)
        self.status = Label(wrap=True)
        self.notices = Label(tone="warning", wrap=True)
        self.notices.hide()
        self._finished: object = None  # the set-up that the result came from
        self.start.clicked.connect(self._start_or_cancel)
        self.refresh_on(self.picker.targets.changed, bench.jobs.changed)

    @property
    def pools(self) -> list[Pool]:
        return list(self.picker.targets.chosen.values())

    def set_up(self) -> object:
        """All that the user has chosen but the targets, to tell when a result is out of date."""
        raise NotImplementedError

    def begin(self) -> None:
        """Call `submit`."""
        raise NotImplementedError

    def lay_out(self, main: QWidget, *buttons: QPushButton) -> None:
        self.body.addWidget(main, 1)
        self.body.addWidget(self.notices)
        row = row_of(self.start, self.status, *buttons)
        row.setStretchFactor(self.status, 1)
        self.body.addLayout(row)
        for form in self.findChildren(SettingsForm):
            # A bad entry is no change to the settings, but it has to stop the button.
            self.refresh_on(form.changed, *(e.textChanged for e in form.findChildren(QLineEdit)))

    def show_status(self, form: SettingsForm[Any], text: str, why_not: str = "") -> None:
        """`text` shows while there is nothing more pressing to say."""
        self.picker.refresh()
        request = self.bench.jobs.find(self.verb, None)
        why_not = form.problem.text() or why_not
        if not self.pools:
            why_not = "Tick or add targets whose answers are known."
        self.start.setText("Cancel" if request else self.verb)
        allow(self.start, "" if request else why_not)
        if request is not None:
            self.status.say(
                request.stage if request is self.bench.jobs.running else "Waiting…", "muted"
            )
        elif self._finished not in (None, self._whole_set_up()):
            self.status.say(why_not or "The set-up has changed since this result.", "warning")
        else:
            self.status.say(why_not or text or " ", "muted")

    def submit(
        self,
        title: str,
        work: Callable[[Job], Answer],
        keep: Callable[[Answer], None],
        options: Sequence[object],
    ) -> None:
        set_up = self._whole_set_up()

        def done(answer: Answer) -> None:
            self._finished = set_up
            self.notices.say("\n".join(notice.text for notice in request.notices))
            keep(answer)

        command = self.picker.targets.command(self.verb.lower(), options)
        request = self.bench.jobs.submit(
            title,
            work,
            done,
            topic=self.verb,
            command=command,
            logged=True,
            stoppable=self.stoppable,
        )

    def _whole_set_up(self) -> object:
        return self.set_up(), [ref(key) for key in self.picker.targets.chosen]

    def _start_or_cancel(self) -> None:
        if request := self.bench.jobs.find(self.verb, None):
            self.bench.jobs.cancel(request)
        else:
            self.begin()
