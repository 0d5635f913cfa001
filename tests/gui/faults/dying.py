"""Trainings that end badly, for a worker process that need not import Keras or Qt."""

import os
import signal

import numpy as np

from decoygui.embedding.history import Epoch


def _begin(job):
    job.publish(Epoch(1, 9, 1, 1, 1, np.array([3, 4]), np.array([[7.0, 8], [9, 10]])))


def killed(job):
    _begin(job)
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


def out_of_memory(job):
    _begin(job)
    np.ones(2**50)
