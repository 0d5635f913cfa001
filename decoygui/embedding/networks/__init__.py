"""The only importers of Keras and TensorFlow. They run in the worker process, if there is one."""

import os

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # leave the rest to other programs
# XLA compiles our networks. On some processors oneDNN announces itself, whatever the log level.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
