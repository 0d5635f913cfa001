"""Load, rank, train and report on 60,000 PDB files, against the paper's way as a plain script.

The plain script parses and superposes with Biopython, and then calls Keras's `fit` for 100 epochs.
It neither ranks nor reports. Its time is scaled up from a sample of the files and a few epochs.
The files are read once beforehand, so they are in the page cache if they fit there.

--tenfold also runs ours on 600,000 files, which take 25 GB of disk under build/generated.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from Bio.PDB import PDBParser, Superimposer

import decoygui
from benchmarks.commands import DECOYGUI, Run, run_command
from benchmarks.generated import generated_pool, multiplied_pool
from benchmarks.timing import report, seconds
from decoygui.embedding.preparation import prepare
from decoygui.scoring.consensus_estimate import STAGE

NATIVE, DECOYS = "1hhp", 60_000
SAMPLED_FILES, SAMPLED_EPOCHS, EPOCHS = 1000, 6, 100


def ours(folder: Path) -> Run:
    with tempfile.TemporaryDirectory() as out:
        run = run_command(
            DECOYGUI, "rank", folder, "-o", Path(out, "ranking.csv"), "-o", Path(out, "report.html")
        )
    for at, line in run.lines:
        print(f"{at:7.1f} s  {line[:90]}")
    # A rough order is published just before this stage, and the window shows it at once.
    first = next(at for at, line in run.lines if line.startswith(STAGE))
    print(
        f"{folder.name}: {run.seconds:.1f} s; {run.peak_bytes / 1e9:.2f} GB in all processes; "
        f"first ranked table at {first:.1f} s, {first / run.seconds:.0%} of the whole",
        flush=True,
    )
    return run


def biopython_deviations(paths: list[Path]) -> np.ndarray:
    parser, superimposer, reference, rows = PDBParser(QUIET=True), Superimposer(), None, []
    for path in paths:
        atoms = [residue["CA"] for residue in parser.get_structure("", path).get_residues()]
        reference = reference or atoms
        superimposer.set_atoms(reference, atoms)
        rotation, shift = superimposer.rotran
        rows.append(np.array([atom.coord for atom in atoms]) @ rotation + shift)
    return np.array(rows) - rows[0]


def plain_script_seconds(folder: Path) -> float:
    paths = sorted(folder.iterdir())
    sample = paths[:: len(paths) // SAMPLED_FILES]
    parsing = seconds(lambda: biopython_deviations(sample), 1) * len(paths) / len(sample)
    start = time.perf_counter()
    from benchmarks.plain_keras import plain_fit

    importing = time.perf_counter() - start
    fitted = plain_fit(prepare(decoygui.load(folder), 0, decoygui.Job()), SAMPLED_EPOCHS)
    fitting = fitted.seconds + (EPOCHS - SAMPLED_EPOCHS) * fitted.epoch_seconds
    print(
        f"The plain script: Biopython {parsing:.0f} s, scaled up from {len(sample):,} files; "
        f"importing Keras {importing:.1f} s; fit {fitting:.0f} s, from {SAMPLED_EPOCHS} epochs"
    )
    return parsing + importing + fitting


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenfold", action="store_true", help="in place of the plain script")
    parser.add_argument("--alone", action="store_true", help="leave out the plain script")
    chosen = parser.parse_args()
    folder = generated_pool(NATIVE, DECOYS)
    larger = multiplied_pool(NATIVE, DECOYS, 10) if chosen.tenfold else None
    decoygui.load(folder)
    run = ours(folder)
    if larger:
        print(f"Ten times the decoys: {ours(larger).seconds / run.seconds:.1f}x the time")
    elif not chosen.alone:
        report("The whole job", run.seconds, "the plain script", plain_script_seconds(folder))


if __name__ == "__main__":
    main()
