"""Jobs that train many models."""

from decoygui.jobs.job import Job
from decoygui.jobs.worker import Worker


class QuietJob(Job):
    """It is cancelled with its parent, but tells no one of its epochs and always finishes.

    A model that was stopped half way could not be compared with the others.
    """

    def __init__(self, parent: Job) -> None:
        super().__init__(worker=parent._worker)
        self.cancelled = parent.cancelled


def recycle_worker(job: Job) -> None:
    """End the job's worker process, if it has one. The next piece of work starts another."""
    if isinstance(job._worker, Worker):
        job._worker.close()
