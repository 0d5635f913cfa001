"""How closely the labels follow truth.tsv, and the consensus estimate its exact form.

By default the exact consensus is taken for every eighth Rosetta decoy, each against the whole pool.
With ``all`` it is taken for all of them, which needs about four minutes of one core.
"""

import sys

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from benchmarks.timing import REAL_DATA
from decoygui.geometry.gdt import similarities
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.scoring.consensus import Consensus
from decoygui.scoring.consensus_estimate import Plan, estimate
from decoygui.workflows.load import load

POOLS = REAL_DATA / "pools" / "test"
MEASURES = ["gdt_ts", "gdt_ha", "tm_score", "rmsd"]


def labels() -> None:
    tables = []
    for native in sorted(POOLS.glob("*/*/native.*")):
        pool = load(native.parent / "models.tar.xz", native=native)
        truth = pd.read_csv(native.parent / "truth.tsv", sep="\t", index_col="model")
        tables.append(pool.table().set_index("model")[MEASURES] - truth.loc[pool.models, MEASURES])
        if native.parent.name == "T0644":
            pearson = np.corrcoef(Consensus().predict(pool).score, truth.loc[pool.models, "gdt_ts"])
            print(f"T0644: Pearson of consensus with GDT_TS {pearson[0, 1]:.3f}")
    print(f"{sum(map(len, tables))} models of {len(tables)} pools")
    for name, errors in pd.concat(tables).items():
        print(
            f"{name}: mean absolute error {errors.abs().mean():.4f}; "
            f"{(errors < -0.02).mean():.2%} more than 0.02 too low; "
            f"largest {errors.abs().max():.3f}"
        )


def consensus(uses_all: bool) -> None:
    pool = load(POOLS / "rosetta" / "brd4_1py6A" / "models.tar.xz")
    rows = np.arange(0, len(pool), 1 if uses_all else 8)
    others = pool.ca[pool.distinct], pool.mask[pool.distinct], len(pool.residues)

    def exactly(part: slice) -> np.ndarray:
        return similarities(pool.ca[rows[part]], pool.mask[rows[part]], *others).gdt_ts.mean(axis=1)

    if uses_all:
        exact = Consensus(exact=True).predict(pool).score
    else:
        exact = np.concatenate(spread(exactly, len(rows), 4, Job()))
    count, places = len(pool.distinct), np.searchsorted(pool.distinct, pool.first_copy[rows])
    for size in 60_000, count:
        plan = Plan.of(size, len(pool.residues))
        found = estimate(pool, plan, Job())[0][places]
        is_outside = ~np.isin(places, plan.sampled(count))  # as nearly all of a large pool are
        for name, kept in ("all", np.ones(len(rows), bool)), ("outside the sample", is_outside):
            spearman = spearmanr(found[kept], exact[kept]).statistic
            print(
                f"Consensus as for {size:,} decoys, on {kept.sum()} Rosetta decoys ({name}): "
                f"Spearman with the exact form {spearman:.4f}; "
                f"mean absolute error {np.abs(found - exact)[kept].mean():.4f}"
            )


if __name__ == "__main__":
    labels()
    consensus("all" in sys.argv[1:])
