"""Timing a whole command from a cold start, with the memory of all its processes."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

DECOYGUI = Path(sys.executable).with_name("decoygui")

_POLL_SECONDS = 0.1


@dataclass
class Run:
    seconds: float = 0.0
    peak_bytes: int = 0  # resident, summed over the processes, so shared libraries count twice
    lines: list[tuple[float, str]] = field(default_factory=list)  # of standard error, with times


def run_command(*arguments: object) -> Run:
    run, start, ended = Run(), time.perf_counter(), threading.Event()
    process = psutil.Popen(
        list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )

    def watch_memory() -> None:
        while not ended.wait(_POLL_SECONDS):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                run.peak_bytes = max(run.peak_bytes, sum(each.memory_info().rss for each in family))

    threading.Thread(target=watch_memory, daemon=True).start()
    with process:
        run.lines = [(time.perf_counter() - start, line.rstrip()) for line in process.stderr]
    run.seconds = time.perf_counter() - start
    ended.set()
    if process.returncode:
        raise RuntimeError("\n".join(line for _, line in run.lines[-20:]))
    return run
