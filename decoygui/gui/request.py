"""A job as the window sees it."""

import math
import time
import traceback
from dataclasses import dataclass, field
from enum import StrEnum

from decoygui.gui.open_pool import OpenPool
from decoygui.jobs.compiling import Compiling
from decoygui.jobs.job import Job, Notice, Progress
from decoygui.problems import Problem


class Status(StrEnum):
    WAITING = "Waiting"
    RUNNING = "Running"
    DONE = "Done"
    CANCELLED = "Cancelled"
    FAILED = "Failed"


@dataclass(eq=False)
class Request:
    title: str
    job: Job
    entry: OpenPool | None
    topic: str
    command: str
    stoppable: bool
    automatic: bool
    logged: bool  # it stays in the history and the log, even if it went well
    status: Status = Status.WAITING
    listed: bool = True  # shown to the user
    postponed: bool = False  # cancelled only to let another go first
    progress: Progress = field(default_factory=lambda: Progress("", 0, None))
    compiling: Compiling | None = None  # what its stage waits for, on the first run
    events: list[object] = field(default_factory=list)  # partial results, while it runs
    notices: list[Notice] = field(default_factory=list)
    error: BaseException | None = None
    started: float = 0.0
    stage_started: float = 0.0
    seconds: float = 0.0

    @property
    def active(self) -> bool:
        return self.status in (Status.WAITING, Status.RUNNING)

    @property
    def stage(self) -> str:
        """With the time left in it, once there has been enough of it to tell."""
        if self.job.cancelled.is_set():
            return "Cancelling"
        if self.compiling is not None:
            return self.compiling.text
        done, total = self.progress.done, self.progress.total
        text = (self.progress.stage or self.title) + (f", {done:,} of {total:,}" if total else "")
        spent = time.monotonic() - self.stage_started
        if not done or not total or spent < 1:
            return text
        seconds = math.ceil(spent * max(total - done, 0) / done)
        left = f"{seconds} s" if seconds < 90 else f"{seconds // 60} min"
        return f"{text}  ·  {left} left"

    @property
    def outcome(self) -> str:
        if self.status is Status.FAILED:
            return f"Failed. {self.problem}"
        if self.postponed:
            return "Gave way to another job"
        return f"Done in {self.seconds:.1f} s" if self.status is Status.DONE else self.status

    @property
    def problem(self) -> str:
        """Why it failed, for the user."""
        if isinstance(self.error, Problem | OSError):
            return str(self.error)
        if isinstance(self.error, MemoryError):
            return "There was not enough memory. Close other programs or use fewer models."
        return f"An unexpected {type(self.error).__name__} stopped it. The log has the details."

    @property
    def details(self) -> str:
        """A traceback, if the failure is the program's own."""
        if self.error is None or isinstance(self.error, Problem | MemoryError):
            return ""
        return "".join(traceback.format_exception(self.error))
