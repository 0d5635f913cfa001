"""Making a folder of decoys from a native."""

import os
from pathlib import Path

import numpy as np

from decoygui.amino_acids import C
from decoygui.geometry.generation.sampling import Sampler
from decoygui.geometry.generation.settings import GenerateSettings
from decoygui.io.generated import PdbText, SilentText
from decoygui.io.loading import read_structure
from decoygui.io.output import CannotWrite, filling, replacing
from decoygui.jobs.job import Job
from decoygui.jobs.threads import CORES, spread
from decoygui.problems import Problem
from decoygui.residues import Residues

SILENT_NAME = "decoys.silent"
FEWEST_RESIDUES = 10
MOST_RESIDUES = 3000
MOST_DECOYS = 2_000_000
_SHORTEST_BOND = 0.5  # angstroms; some programs put the atoms that they lack at the origin


class CannotGenerate(Problem):
    pass


def generate(
    native: str | os.PathLike[str],
    count: int,
    folder: str | os.PathLike[str],
    settings: GenerateSettings | None = None,
    job: Job | None = None,
) -> Path:
    """Write `count` decoys into `folder`, which is returned. No file there is overwritten."""
    job, settings, folder = job or Job(), settings or GenerateSettings(), Path(folder)
    settings.check()
    if not 1 <= count <= MOST_DECOYS:
        raise CannotGenerate(f"Ask for 1 to {MOST_DECOYS:,} decoys, not {count:,}.")
    if any(folder.glob("generated_*.pdb")) or (folder / SILENT_NAME).exists():
        raise CannotWrite(f"{folder} already holds generated decoys. Choose another folder.")
    residues, atoms = read_structure(Path(native))
    bonds = np.linalg.norm(np.diff(atoms[:, : C + 1], axis=1), axis=2)
    whole = np.flatnonzero((bonds > _SHORTEST_BOND).all(axis=1))
    if not FEWEST_RESIDUES <= len(whole) <= MOST_RESIDUES:
        raise CannotGenerate(
            f"{native} has {len(whole):,} residues with N, CA and C atoms in place. Give a native "
            f"with {FEWEST_RESIDUES} to {MOST_RESIDUES:,}."
        )
    residues = residues.take(whole)
    job.stage("Folding the basins")
    sampler = Sampler(residues.sequence, atoms[whole], settings.basins, settings.seed, job)
    job.stage("Generating decoys", count)
    write = _write_pdb_files if settings.format == "pdb" else _write_silent_file
    write(sampler, residues, count, folder, job)
    return folder


def _chunk(residues: Residues) -> int:
    return 1 + 300_000 // len(residues) ** 2


def _tag(index: int, count: int) -> str:
    return f"generated_{index + 1:0{len(str(count))}d}"


def _write_pdb_files(
    sampler: Sampler, residues: Residues, count: int, folder: Path, job: Job
) -> None:
    text = PdbText(residues)

    def write(part: slice) -> None:
        for index in range(part.start, part.stop):
            path = draft / f"{_tag(index, count)}.pdb"
            path.write_bytes(text.of(sampler.decoy(index)).encode())

    with filling(folder) as draft:
        spread(write, count, _chunk(residues), job)


def _write_silent_file(
    sampler: Sampler, residues: Residues, count: int, folder: Path, job: Job
) -> None:
    text = SilentText(residues)
    batch = 16 * CORES * _chunk(residues)  # what is held in memory at once

    def records(indices: range) -> list[str]:
        def make(part: slice) -> str:
            return "".join(text.of(sampler.decoy(i), _tag(i, count)) for i in indices[part])

        return spread(make, len(indices), _chunk(residues), job)

    with replacing(folder / SILENT_NAME) as draft, draft.open("w", newline="\n") as file:
        file.write(text.header)
        for start in range(0, count, batch):
            file.writelines(records(range(count)[start : start + batch]))
