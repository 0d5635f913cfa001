"""XTC and DCD trajectories."""

from collections.abc import Iterator

from decoygui.io.models import Model
from decoygui.io.scratch import Scratch
from decoygui.io.sources import Skipped, Source
from decoygui.jobs.job import Job


def trajectory_kind(head: bytes) -> str:
    return ""


def read_trajectory(
    source: Source, kind: str, neighbours: list[Source], scratch: Scratch, job: Job
) -> Iterator[Model | Skipped]:
    yield from ()
