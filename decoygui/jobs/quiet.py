"""Views of a job that change what is heard of it."""

from collections.abc import Callable

from decoygui.jobs.job import Job, Progress


class Relay(Job):
    """The same job, with its events going to `listener` to be passed on."""

    def __init__(self, job: Job, listener: Callable[[object], None]) -> None:
        super().__init__(listener, job.worker)
        self.cancelled, self.stopping = job.cancelled, job.stopping


class Quiet(Relay):
    """The same job, but for its progress, so that a step's stages do not replace the loop's."""

    def __init__(self, job: Job) -> None:
        super().__init__(
            job, lambda event: None if isinstance(event, Progress) else job.publish(event)
        )


class Silent(Job):
    """It is cancelled with its parent, but tells no one of its epochs and always finishes.

    A model that was stopped half way could not be compared with the others.
    """

    def __init__(self, parent: Job) -> None:
        super().__init__(lambda _: None, parent.worker)
        self.cancelled = parent.cancelled
