"""Our potentials against the real programs' values, and against GDT_TS, on the test pools."""

import time
from collections import defaultdict

import numpy as np
from scipy.stats import spearmanr

from benchmarks.timing import REAL_DATA
from decoygui.arrays import Floats
from decoygui.scoring.potentials.scorers import Dfire, Dope, OpusCa, Rw
from decoygui.workflows.load import load_all

SCORERS = {"dfire": Dfire(), "dope": Dope(), "rw": Rw(), "opus-ca": OpusCa()}
PROGRAMS = {"dfire": "DFIRE", "rw": "RW"}


def main() -> None:
    correlations: dict[str, list[float]] = defaultdict(list)
    seconds: dict[str, list[float]] = defaultdict(list)

    def compare(title: str, ours: Floats, theirs: Floats) -> None:
        if np.isfinite(ours).any():
            correlations[title].append(spearmanr(ours, theirs, nan_policy="omit").statistic)

    for folder in sorted(REAL_DATA.glob("pools/test/*/*/")):
        pool = load_all(folder / "models.tar.xz", scores=sorted(folder.glob("*.tsv"))).pools[0]
        group = "CASP12 domains" if "DFIRE" in pool.columns else "other pools"
        for name, scorer in SCORERS.items():
            start = time.perf_counter()
            score = scorer.predict(pool).score
            seconds[name].append((time.perf_counter() - start) / pool.mask.sum())
            compare(f"{name} with GDT_TS, {group}", score, pool["gdt_ts"])
            if (program := PROGRAMS.get(name, "")) in pool.columns:
                compare(f"{name} with the real {program}", score, -pool[program])
                compare(f"the real {program} with GDT_TS", -pool[program], pool["gdt_ts"])

    for title, each in sorted(correlations.items()):
        spread = f"{len(each)} pools, {min(each):.2f} to {max(each):.2f}"
        print(f"{title}: mean Spearman {np.mean(each):.3f} ({spread})")
    for name, each in seconds.items():
        print(f"{name}: {np.median(each) * 1e5:.2f} ms for 100 residues, with reading the atoms")


if __name__ == "__main__":
    main()
