"""Running many small steps inside one stage."""

from decoygui.jobs.job import Job, Progress


class Quiet(Job):
    """The same job, but for its progress, so that a step's stages do not replace the loop's."""

    def __init__(self, job: Job) -> None:
        super().__init__(
            lambda event: None if isinstance(event, Progress) else job.publish(event), job.worker
        )
        self.cancelled, self.stopping = job.cancelled, job.stopping
