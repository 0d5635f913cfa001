"""Running many small steps inside one stage."""

from collections.abc import Callable
from typing import Any, TypeVar

from decoygui.jobs.job import Job, Progress

Result = TypeVar("Result")


class Quiet(Job):
    """The same job, but for its progress, so that a step's stages do not replace the loop's."""

    def __init__(self, job: Job) -> None:
        super().__init__(lambda event: None if isinstance(event, Progress) else job.publish(event))
        self.cancelled, self.stopping = job.cancelled, job.stopping
        self._job = job

    def offload(self, function: Callable[..., Result], *args: Any) -> Result:
        return self._job.offload(function, *args)
