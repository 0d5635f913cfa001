"""The one object that a workflow takes for progress and cancellation."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from decoygui.jobs.settings import TaskSettings

if TYPE_CHECKING:
    from decoygui.jobs.worker import Worker

Result = TypeVar("Result")

TRAINING = "Training"  # the stage whose steps are an autoencoder's epochs


class Cancelled(Exception):
    """Raised inside a job that the user has cancelled."""


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int | None


@dataclass(frozen=True)
class Notice:
    """Something the user should know that does not stop the job. Subclasses name the kinds."""

    text: str


class Job:
    """Passes `Progress`, `Notice` and partial results to a listener, on the working thread.

    With no listener, as in a plain script, notices are logged as warnings.
    """

    def __init__(
        self,
        listener: Callable[[object], None] | None = None,
        worker: "Worker | None" = None,
        tasks: TaskSettings | None = None,
    ) -> None:
        self.cancelled = threading.Event()
        self.stopping = threading.Event()  # finish early, and keep what there is
        # A script that starts processes needs a __main__ guard, so it has to ask for them.
        self.tasks = tasks or TaskSettings(processes=1)
        self._listener = listener
        self.worker = worker
        self._progress = Progress("", 0, None)

    def check(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled

    def stage(self, name: str, total: int | None = None) -> None:
        self._progress = Progress(name, 0, total)
        self.publish(self._progress)

    def advance(self, steps: int = 1) -> None:
        last = self._progress
        self._progress = Progress(last.stage, last.done + steps, last.total)
        self.check()
        if steps:  # a listener takes nothing done for the start of a stage
            self.publish(self._progress)

    def publish(self, event: object) -> None:
        self.check()
        if self._listener is not None:
            self._listener(event)
        elif isinstance(event, Notice):
            logging.getLogger("decoygui").warning(event.text)

    def prepare_to_train(self) -> None:
        """Have the worker process import TensorFlow meanwhile, unless a cluster will train."""
        if self.worker is not None and not self.tasks.scheduler:
            self.worker.start()

    def offload(self, function: Callable[..., Result], *args: Any) -> Result:
        """Call ``function(*args, job)`` in the worker process, or here if the job has none.

        All Keras work goes through here. The function is defined at the top level of a module,
        and imports Keras only when called.
        """
        if self.worker is None:
            return function(*args, self)
        return self.worker.run(self, function, *args)
