"""What the tests of many tasks run, wherever they are sent."""

import os
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from decoygui.jobs import threads
from decoygui.jobs.job import Notice
from decoygui.problems import Problem


def scaled(number, factor, job):
    if number < 0:
        raise Problem(f"{number} is negative")
    job.stage("A stage of its own")
    job.publish(Notice(str(number)))
    return number * factor


def whereabouts(task, job):
    return os.getpid(), threads.CORES


def die_once(marker, job):
    if not Path(marker).exists():
        Path(marker).touch()
        os._exit(9)
    return "survived"


def until_cancelled(marker, job):
    """The file is there while the task runs."""
    Path(marker).touch()
    try:
        job.cancelled.wait(120)
        job.check()
    finally:
        Path(marker).unlink()


def wait_for(condition):
    while not condition():
        time.sleep(0.02)


@contextmanager
def cancelling(job, condition):
    """Cancel the job from another thread, once the condition holds."""
    thread = threading.Thread(
        target=lambda: (wait_for(condition), job.cancelled.set()), daemon=True
    )
    thread.start()
    yield
    thread.join()
