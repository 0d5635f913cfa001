"""Autosaves: a folder of files, of which each holds only what is new since the one before."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from decoygui.io.output import replacing
from decoygui.io.project.archive import Facts, Reader, Writer
from decoygui.io.project.file import describe, project_in
from decoygui.io.project.opening import Opening
from decoygui.io.project.project import Project
from decoygui.io.project.structures import Donors, write_structures
from decoygui.jobs.job import Job
from decoygui.pool import Pool

_ENDING = ".autosave"


class Journal:
    """It reads no decoy file, and a pool never changes, so a new flag costs a few kilobytes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last: Writer | None = None

    def write(self, project: Project, job: Job) -> None:
        """The pools' makers are `Saved`."""
        writer, opening = Writer(job, self._last), project.opening
        path = self._folder / f"{writer.generation:08}{_ENDING}"
        donors = cache(lambda: Donors(project.pools))

        def structures(_: Pool, inputs: Pool) -> Facts:
            def store() -> Facts:
                return write_structures(writer, inputs, None, donors(), job)

            return dict(writer.once("structures", inputs.ca, store))

        def manifest() -> Facts:
            resumed = opening and [str(opening.path), opening.revision, opening.token]
            return describe(writer, project, path, structures) | {"opening": resumed}

        with replacing(path) as draft, draft.open("wb") as file:
            writer.write(file, manifest)
        self._last, needed = writer, writer.generations
        for each in journal_files(self._folder):
            if int(each.stem) not in needed:
                each.unlink()


def journal_files(folder: Path) -> list[Path]:
    """The latest last."""
    return sorted(folder.glob(f"*{_ENDING}"))


def project_in_journal(reader: Reader, path: Path) -> Project:
    """Inside `reading`. It may go on saving to the file that the window had open."""
    resumed = reader.manifest["opening"]
    opening = resumed and Opening(Path(resumed[0]), *resumed[1:])
    return replace(project_in(reader, path), opening=opening)
