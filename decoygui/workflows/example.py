"""The example: decoys generated from ubiquitin (wwPDB entry 1UBI, CC0)."""

from importlib.metadata import version
from pathlib import Path

from decoygui.caches import cache_folder
from decoygui.geometry.generation.settings import GenerateSettings
from decoygui.jobs.job import Job
from decoygui.workflows.generate import SILENT_NAME, generate

EXAMPLE_NATIVE = Path(__file__).parents[1] / "resources" / "1ubi.pdb"
EXAMPLE_COUNT = 2000


def example_path(job: Job | None = None) -> Path:
    """The example's folder. It is made on first use, in the user's cache."""
    folder = cache_folder() / version("decoygui") / "ubiquitin"
    if not (folder / SILENT_NAME).exists():
        generate(EXAMPLE_NATIVE, EXAMPLE_COUNT, folder, GenerateSettings(format="silent"), job)
    return folder
