import pytest

from decoygui.jobs.job import Cancelled, Job, Progress
from decoygui.jobs.threads import spread


def test_slices_cover_the_range_in_order_and_advance_the_stage():
    events = []
    job = Job(events.append)
    job.stage("Work", 10)
    assert spread(lambda part: (part.start, part.stop), 10, 4, job) == [(0, 4), (4, 8), (8, 10)]
    assert events[-1] == Progress("Work", 10, 10)


def test_a_cancelled_job_stops_spreading():
    job = Job()
    with pytest.raises(Cancelled):
        spread(lambda part: job.cancelled.set(), 100, 1, job)


def test_ctrl_c_reaches_the_parts_that_are_running():
    def interrupt(event):
        raise KeyboardInterrupt

    def work(part):
        if part.start:
            job.cancelled.wait(30)

    job = Job(interrupt)
    with pytest.raises(KeyboardInterrupt):
        spread(work, 2, 1, job)
    assert job.cancelled.is_set()
