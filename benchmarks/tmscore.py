"""The TMscore program (Debian's tm-align) as a peer."""

import re
import shutil
import subprocess
from pathlib import Path

from decoygui.arrays import Bools, Floats

PROGRAM = shutil.which("TMscore")

_RESULTS = {
    "gdt_ts": r"GDT-TS-score= *([\d.]+)",
    "gdt_ha": r"GDT-HA-score= *([\d.]+)",
    "tm_score": r"TM-score += *([\d.]+)",
}


def write_trace(path: Path, ca: Floats, mask: Bools) -> Path:
    """C-alphas numbered by position, which is how the program pairs them."""
    record = "ATOM  %5d  CA  ALA A%4d    %8.3f%8.3f%8.3f  1.00  0.00           C\n"
    lines = (record % (at + 1, at + 1, *ca[at]) for at in mask.nonzero()[0])
    path.write_text("".join(lines) + "TER\nEND\n")
    return path


def run_tmscore(model: Path, native: Path) -> dict[str, float]:
    text = subprocess.check_output([PROGRAM, model, native], text=True)
    return {name: float(re.search(pattern, text)[1]) for name, pattern in _RESULTS.items()}
