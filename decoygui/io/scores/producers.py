"""Turning what the models' producers wrote into columns."""

from decoygui.arrays import Floats
from decoygui.columns import Column
from decoygui.io.scores.evidence import ScoreLines, Sources
from decoygui.jobs.job import Job


def is_side_file(path: str) -> bool:
    return path.lower().endswith((".json", ".npz", ".sc", ".fsc", ".csv", ".pkl"))


def producer_columns(
    sources: Sources, lines: ScoreLines, b_values: Floats | None, job: Job
) -> list[Column]:
    return []


def read_pae(sources: Sources, row: int) -> Floats | None:
    return None
