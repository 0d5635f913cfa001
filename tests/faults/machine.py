"""Running commands, here or as real processes, on a machine that misbehaves."""

import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

from tests import commands

MAIN = Path(__file__).parents[2] / "main.py"

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def run(line):
    return commands.run(*shlex.split(line))


@contextmanager
def started(line, stage):
    """The real command in a process group of its own, once it has come to a stage."""
    with psutil.Popen(
        [sys.executable, MAIN, *shlex.split(line)],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may ignore it
    ) as command:
        try:
            assert any(each.startswith(stage) for each in command.stderr)
            yield command
        finally:
            if command.poll() is None:
                command.kill()


def last_words(command):
    """Its children share the pipe, so this returns only once all of them have ended too."""
    return command.stderr.read(), command.wait()


@contextmanager
def disk_with_room_for(size):
    """The system refuses to let any file grow past this many bytes."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with patch.object(sys, "dont_write_bytecode", True):  # Python would keep a cut .pyc file
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def litter():
    """Drafts, locks and scratch folders, under the working folder."""
    return [*Path().rglob(".*"), *Path("tmp").glob("decoygui-*")]
