"""Our potentials against the real programs' values, and against GDT_TS, on the test pools."""

import time

import numpy as np
from scipy.stats import spearmanr

from benchmarks.timing import REAL_DATA
from decoygui.pool import Pool
from decoygui.scoring.potentials.scorers import Dfire, Dope, OpusCa, Rw
from decoygui.workflows.load import load_all

SCORERS = {"dfire": Dfire(), "dope": Dope(), "rw": Rw(), "opus-ca": OpusCa()}
PROGRAMS = {"dfire": "DFIRE", "rw": "RW"}


def pools_with_energies() -> list[Pool]:
    pools = []
    for peers in sorted(REAL_DATA.glob("pools/test/*/*/peers.tsv")):
        if "DFIRE" in peers.read_text().partition("\n")[0]:
            tables = [peers, peers.with_name("truth.tsv")]
            pools.append(load_all(peers.with_name("models.tar.xz"), scores=tables).pools[0])
    return pools


def agreement(ours: list[np.ndarray], theirs: list[np.ndarray]) -> str:
    each = [spearmanr(a, b, nan_policy="omit").statistic for a, b in zip(ours, theirs, strict=True)]
    return f"mean per-target Spearman {np.mean(each):.3f}, lowest {np.min(each):.3f}"


def main() -> None:
    pools = pools_with_energies()
    truth, count = [pool["gdt_ts"] for pool in pools], sum(map(len, pools))
    print(f"{len(pools)} targets, {count} models")
    for name, scorer in SCORERS.items():
        scorer.predict(pools[0])  # compiles
        start = time.perf_counter()
        scores = [scorer.predict(pool).score for pool in pools]
        each = (time.perf_counter() - start) / count
        scored = sum(np.isfinite(score).sum() for score in scores)
        print(f"{name}: {scored} models scored, {each * 1000:.2f} ms each")
        print(f"  with GDT_TS: {agreement(scores, truth)}")
        if program := PROGRAMS.get(name):
            real = [-pool[program] for pool in pools]
            print(f"  with the real {program}: {agreement(scores, real)}")
            print(f"  the real {program} with GDT_TS: {agreement(real, truth)}")


if __name__ == "__main__":
    main()
