"""Timing our code and a peer's in the same run."""

import time
from collections.abc import Callable
from pathlib import Path

REAL_DATA = Path(__file__).parents[2] / "shared" / "data"


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best wall-clock time of several calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def report(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{work}: {ours:.4g} s; {peer}: {theirs:.4g} s; {theirs / ours:.2f}x as fast", flush=True)
