"""The only importers of Keras and TensorFlow. They run in the worker process, if there is one."""

import os

from decoygui.jobs.threads import CORES

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # leave the rest to other programs
# XLA compiles our networks. On some processors oneDNN announces itself, whatever the log level.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# Small products gain nothing from the other half, which rank the pool or draw the window meanwhile.
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(max(1, CORES // 2)))
