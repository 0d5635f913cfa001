"""A job for one training among many."""

from decoygui.jobs.job import Executor, Job


class QuietJob(Job):
    """It is cancelled with its parent, but tells no one of its epochs and always finishes.

    A model that was stopped half way could not be compared with the others.
    """

    def __init__(self, parent: Job, worker: Executor | None = None) -> None:
        super().__init__(worker=worker or parent._worker)
        self.cancelled = parent.cancelled
