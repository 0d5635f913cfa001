"""Generated pools for the benchmarks, kept under build/ between runs."""

from collections.abc import Callable
from pathlib import Path
from shutil import rmtree

import numpy as np

import decoygui
from benchmarks.timing import REAL_DATA
from decoygui.geometry.generation.backbone import BACKBONE_ATOMS
from decoygui.io.generated import PdbText

PAPER_NATIVES = REAL_DATA / "natives" / "paper"


def kept(name: str, write: Callable[[Path], object]) -> Path:
    """The folder of this name, which `write` fills the first time."""
    folder = Path(__file__).parents[1] / "build" / "generated" / name
    if not folder.exists():
        draft = folder.with_suffix(".partial")
        rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        write(draft)
        draft.rename(folder)
    return folder


def generated_pool(name: str, count: int, format: str = "pdb") -> Path:
    """The folder of `count` decoys of one of the autoencoder paper's natives, such as 1hhp."""
    native = PAPER_NATIVES / f"{name}.pdb"
    settings = decoygui.GenerateSettings(format=format, seed=1)
    return kept(
        f"{name}_{count}_{format}",
        lambda folder: decoygui.generate(native, count, folder, settings),
    )


def bent(backbone: np.ndarray, copies: int, random: np.random.Generator) -> np.ndarray:
    """(copies, residues, atoms, 3): a decoy under smooth random waves of about an angstrom."""
    waves = np.sin(np.outer(np.linspace(0, np.pi, len(backbone)), np.arange(1, 13)))
    return backbone + (waves @ random.normal(0, 0.25, (copies, 12, 3)))[:, :, None]


def multiplied_pool(name: str, count: int, times: int) -> Path:
    """PDB files of `generated_pool`, each bent in several ways. Generating them would take long."""

    def write(folder: Path) -> None:
        pool, random = decoygui.load(generated_pool(name, count)), np.random.default_rng(0)
        text = PdbText(pool.residues)
        for row in range(count):
            backbone = pool.atoms(np.array([row]))[0, :, :BACKBONE_ATOMS]
            for copy, each in enumerate(bent(backbone, times, random)):
                (folder / f"generated_{copy}_{row:06}.pdb").write_text(text.of(each))

    return kept(f"{name}_{count}x{times}_pdb", write)
