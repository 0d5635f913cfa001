"""Scripts that open exported models in PyMOL and ChimeraX.

Only file names that `model_folder` made reach them, so no text of the user's becomes a command.
"""

from collections.abc import Sequence
from pathlib import PurePath

NATIVE = "native.pdb"


def pymol_script(files: Sequence[str], has_quality: bool, is_superposed: bool) -> str:
    """The first file is the best model."""
    names = [PurePath(file).stem for file in files]
    lines = [
        "# Open with: pymol open.pml",
        "/import os",
        "/os.chdir(os.path.dirname(os.path.abspath(__script__)))",
        *(f"load {file}, {name}" for file, name in zip(files, names, strict=True)),
    ]
    if not is_superposed:
        lines += [f"align {name} and name CA, {names[0]} and name CA" for name in names[1:]]
    lines.append("as cartoon")
    if has_quality:
        lines.append("spectrum b, red_yellow_blue, all, 0, 100")
    if NATIVE in files:
        lines.append("color grey80, native")
    return "\n".join([*lines, f"orient {names[0]}", ""])


def chimerax_script(files: Sequence[str], has_quality: bool, is_superposed: bool) -> str:
    """ChimeraX looks for files beside the script, and numbers them from 1 in a new session."""
    lines = ["# Open with: chimerax open.cxc", *(f"open {file}" for file in files)]
    if not is_superposed and len(files) > 1:
        lines.append(f"matchmaker #2-{len(files)} to #1")
    lines += ["hide atoms", "cartoon"]
    if has_quality:
        lines.append("color bfactor palette 0,red:50,yellow:100,blue")
    if NATIVE in files:
        lines.append(f"color #{files.index(NATIVE) + 1} lightgray")
    return "\n".join([*lines, "view", ""])
