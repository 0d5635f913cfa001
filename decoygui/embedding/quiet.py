"""Jobs that train many models."""

from decoygui.jobs.job import Job


class QuietJob(Job):
    """It is cancelled with its parent, but tells no one of its epochs and always finishes.

    A model that was stopped half way could not be compared with the others.
    """

    def __init__(self, parent: Job) -> None:
        super().__init__(worker=parent.worker)
        self.cancelled = parent.cancelled
