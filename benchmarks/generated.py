"""Generated pools for the benchmarks, kept under build/ between runs."""

from pathlib import Path

import decoygui
from benchmarks.timing import REAL_DATA

PAPER_NATIVES = REAL_DATA / "natives" / "paper"


def generated_pool(name: str, count: int, format: str = "pdb") -> Path:
    """The folder of `count` decoys of one of the autoencoder paper's natives, such as 1hhp."""
    folder = Path(__file__).parents[1] / "build" / "generated" / f"{name}_{count}_{format}"
    if not folder.exists():
        settings = decoygui.GenerateSettings(format=format, seed=1)
        draft = decoygui.generate(
            PAPER_NATIVES / f"{name}.pdb", count, folder.with_suffix(".partial"), settings
        )
        draft.rename(folder)
    return folder
