"""Runs in the app before main.py."""

import os
import sys

import platformdirs

# numba would write beside the sources, which spoils a signed app.
os.environ.setdefault("NUMBA_CACHE_DIR", str(platformdirs.user_cache_path("decoygui") / "numba"))

# A windowed program on Windows has neither stream, and libraries write to both.
for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:
        setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
