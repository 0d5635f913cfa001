"""The natives and pools that shipped weights may learn from.

Those that resemble a test target are left out. `python -m training.cull` lists them in culled.tsv.
"""

import csv
import tarfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from decoygui.amino_acids import CA
from decoygui.arrays import Floats
from decoygui.io.loading import read_structure
from decoygui.pool import Pool
from decoygui.residues import Residues
from decoygui.workflows.targets import load_targets

ROOT = Path(__file__).parents[1]
DATA = ROOT.parent / "shared" / "data"
CULLED = Path(__file__).with_name("culled.tsv")
SHORTEST = 40  # residues. Shorter chains are mostly held in shape by something else.


def native_files() -> dict[str, Path]:
    """Every native by name, such as ``scope/a_1.pdb``. They are unpacked once, under build/."""
    files: dict[str, Path] = {}
    for library in ("scope", "homstrad"):
        folder = ROOT / "build" / "natives" / library
        if not folder.is_dir():
            draft = folder.with_suffix(".partial")
            with tarfile.open(DATA / "natives" / f"{library}.tar.xz") as archive:
                archive.extractall(draft, filter="data")
            draft.rename(folder)
        files |= {f"{library}/{file.name}": file for file in sorted(folder.glob("*.pdb"))}
    return files


def pool_folders(side: str) -> dict[str, Path]:
    """The pools of train/ or test/ by name, such as ``casp/T0644``."""
    folders = sorted((DATA / "pools" / side).glob("*/*/"))
    return {f"{folder.parent.name}/{folder.name}": folder for folder in folders}


def natives() -> Iterator[tuple[str, Residues, Floats]]:
    """The name, residues and (residues, ATOM_SLOTS, 3) heavy atoms of each native that is kept."""
    for name, file in _kept(native_files()).items():
        yield name, *read_structure(file)


def native_pools() -> list[Pool]:
    """Each native that is kept, as an unlabelled pool of one model."""
    pools = []
    for name, residues, atoms in natives():
        ca, mask = atoms[None, :, CA].copy(), np.ones((1, len(residues)), bool)
        pools.append(Pool(name, residues, np.array([name], object), ca, mask))
    return pools


def training_pools() -> list[Pool]:
    """The pools of train/ that are kept, with their labels."""
    return load_targets(list(_kept(pool_folders("train")).values())).pools


def families(pools: Sequence[Pool]) -> list[str]:
    """Where each training pool comes from, such as ``cameo``."""
    folders = [name.split("/") for name in pool_folders("train")]
    found = {key: kind for kind, name in folders for key in (name, f"{kind}/{name}")}
    return [found[pool.name] for pool in pools]


def _kept(paths: dict[str, Path]) -> dict[str, Path]:
    with CULLED.open() as file:
        culled = {row["name"] for row in csv.DictReader(file, delimiter="\t")}
    return {name: path for name, path in paths.items() if name not in culled}
