"""The strip above the panels, for what the user must not miss."""

from PySide6.QtWidgets import QFrame, QSizePolicy

from decoygui.gui.controls import Label, row_of, tool_button
from decoygui.gui.request import Request, Status
from decoygui.gui.shell.layout import Workspace
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Notice

# The topics whose notices are shown. Those of the others are only in the log.
_NOTICES_SHOWN = ("open", "add", "join", "native", "rank", "export", "save project")


class Banner(QFrame):
    """Shows the last few messages until it is closed. The log keeps them all."""

    def __init__(self, bench: Workbench, workspace: Workspace) -> None:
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
        self._workspace = workspace
        for queue in bench.queues:
            queue.started.connect(self._note_start)
            queue.published.connect(self._show_notice)
            queue.ended.connect(self._show_failure)

    def say(self, text: str, tone: str, topic: str | None = None) -> None:
        self._messages[text] = (topic, tone)
        self._show()

    def clear(self, topic: str | None = None) -> None:
        """Take down all the messages, or those of a job that is being done again."""
        kept = {text: about for text, about in self._messages.items() if about[0] != topic}
        self._messages = {} if topic is None else kept
        self._show()

    def _note_start(self, request: Request) -> None:
        self.clear(None if request.topic == "open" else request.topic)

    def _show_notice(self, request: Request, event: object) -> None:
        if isinstance(event, Notice) and request.topic in _NOTICES_SHOWN:
            self.say(event.text, "warning", request.topic)

    def _show_failure(self, request: Request) -> None:
        if request.status is Status.FAILED and not self._workspace.shows(request.topic):
            self.say(f"{request.title} failed. {request.problem}", "problem", request.topic)

    def _show(self) -> None:
        texts = list(self._messages)[-3:]
        failed = any(self._messages[text][1] == "problem" for text in texts)
        self.label.say("\n".join(texts), "problem" if failed else "warning")
        self.setVisible(bool(texts))
