"""Loading a command's inputs, and saying what was left out."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from decoygui.jobs.job import Job, Notice

if TYPE_CHECKING:
    from decoygui.io.loading import Loaded

_LISTED = 10


def load_inputs(
    paths: Sequence[Path],
    job: Job,
    native: Path | str | None = None,
    scores: Sequence[Path] = (),
    residues: str | None = None,
) -> "Loaded":
    """It holds at least one pool."""
    from decoygui.workflows.load import load_all, some_pools

    loaded = load_all(paths, native, scores, residues, job)
    some_pools(loaded)
    for each in loaded.skipped[:_LISTED]:
        job.publish(Notice(f"Skipped {each.source}: {each.reason}"))
    if (more := len(loaded.skipped) - _LISTED) > 0:
        job.publish(Notice(f"Skipped {more:,} more; decoygui inspect lists them all."))
    for model in list(loaded.natives.values())[:_LISTED] if native is None else []:
        text = f"{model} looks like a native. It is a decoy until you name it with --native."
        job.publish(Notice(text))
    return loaded
