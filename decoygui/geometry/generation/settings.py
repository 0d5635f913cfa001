"""The generator's settings."""

from dataclasses import dataclass

from decoygui.settings import Settings, setting


@dataclass
class GenerateSettings(Settings):
    format: str = setting(
        "pdb", "One PDB file each, or one silent file.", choices=("pdb", "silent")
    )
    basins: int = setting(8, "How many folds, the native's among them.", minimum=1, maximum=100)
    seed: int = setting(0, "One seed gives one set of decoys.", minimum=0)
