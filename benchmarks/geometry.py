"""RMSD against MDTraj, GDT and TM-score against TMscore, and a large pool against its own loading.

Pass the names of some parts to run only those.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import mdtraj
import numpy as np

from benchmarks.generated import generated_pool
from benchmarks.timing import REAL_DATA, report, seconds
from benchmarks.tmscore import run_tmscore, write_trace
from decoygui.geometry.gdt import similarities
from decoygui.geometry.pairwise import rmsd_matrix
from decoygui.scoring.consensus import Consensus
from decoygui.workflows.cluster import cluster
from decoygui.workflows.load import load
from decoygui.workflows.natives import set_native

POOLS = REAL_DATA / "pools" / "test"
TMSCORE_MODELS = 100


def all_pairs_rmsd() -> None:
    """Both use every core. MDTraj's frames are centred beforehand; our time includes centring."""
    pool = load(POOLS / "rosetta" / "brd4_1py6A" / "models.tar.xz")
    frames = mdtraj.Trajectory(pool.ca / 10, None)
    frames.center_coordinates()

    def with_mdtraj() -> list[np.ndarray]:
        return [mdtraj.rmsd(frames, frames, row, precentered=True) for row in range(len(pool))]

    work = f"RMSD of {len(pool)} x {len(pool)} models of {len(pool.residues)} residues"
    halved = seconds(lambda: rmsd_matrix(pool.ca, pool.mask), 7)
    full = seconds(lambda: rmsd_matrix(pool.ca, pool.mask, pool.ca, pool.mask), 7)
    theirs = seconds(with_mdtraj)
    report(work, halved, "MDTraj", theirs)
    report(f"{work}, not using symmetry", full, "MDTraj", theirs)
    differences = np.abs(rmsd_matrix(pool.ca, pool.mask) - 10 * np.array(with_mdtraj()))
    print(f"Largest difference from MDTraj: {differences.max():.4f} A")


def gdt_and_tm_score() -> None:
    """In seconds of one core. The program reads files that hold only the matched C-alphas."""
    for name in "casp/T0865", "rosetta/2lzmA", "casp/T0644", "casp/T0951":
        pool = set_native(load(POOLS / name / "models.tar.xz"), POOLS / name / "native.pdb")
        pool, native = pool.take(np.arange(min(len(pool), TMSCORE_MODELS))), pool.native
        sides = pool.ca, pool.mask, native.ca[None], native.mask[None], len(native.residues)
        ours = seconds(lambda sides=sides: similarities(*sides), 5)
        with tempfile.TemporaryDirectory() as folder:
            target = write_trace(Path(folder, "native.pdb"), native.ca, native.mask)
            before = _children_seconds()
            for ca, mask in zip(pool.ca, pool.mask & native.mask, strict=True):
                run_tmscore(write_trace(Path(folder, "model.pdb"), ca, mask), target)
            theirs = _children_seconds() - before
        work = f"GDT and TM-score of {len(pool)} models of {len(native.residues)} residues"
        report(work, ours, "TMscore", theirs)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def large_pool() -> None:
    folder = generated_pool("1hhp", 60_000)
    pool = load(folder)  # fills the page cache
    loading = seconds(lambda: load(folder), 1)
    print(f"Loading {len(pool)} PDB files of {len(pool.residues)} residues: {loading:.3g} s")
    for name, work in ("Consensus", Consensus().predict), ("Clustering", cluster):
        work(pool.take(np.arange(10)))  # compiles
        start = time.perf_counter()
        work(pool)
        taken = time.perf_counter() - start
        print(f"{name}: {taken:.3g} s; {taken / loading:.2f}x the time to load", flush=True)


PARTS = {"rmsd": all_pairs_rmsd, "gdt": gdt_and_tm_score, "large": large_pool}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
