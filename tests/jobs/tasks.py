"""What the worker tests run in the other process."""

import os
import time

from decoygui.problems import Problem


def count(steps, job):
    job.stage("Counting", steps)
    for _ in range(steps):
        job.advance()
    return os.getpid()


def until_told(job):
    job.publish("started")
    while not job.stopping.wait(0.01):
        job.check()
    return "kept"


def deaf(job):
    job.publish("started")
    time.sleep(600)


def die(job):
    os._exit(9)


def refuse(job):
    raise Problem("no")
