"""How closely the labels follow truth.tsv, and the consensus estimate its exact form.

The exact consensus of the Rosetta pool takes about three minutes of one core.
"""

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from benchmarks.timing import REAL_DATA
from decoygui.jobs.job import Job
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


def consensus() -> None:
    pool = load(POOLS / "rosetta" / "brd4_1py6A" / "models.tar.xz")
    exact = Consensus(exact=True).predict(pool).score[pool.distinct]
    count = len(exact)
    for size in 60_000, count:
        plan = Plan.of(size, len(pool.residues))
        found = estimate(pool, plan, Job())[0]
        is_outside = ~np.isin(np.arange(count), plan.sampled(count))  # like most of a large pool
        for name, kept in ("all", np.ones(count, bool)), ("outside the sample", is_outside):
            spearman = spearmanr(found[kept], exact[kept]).statistic
            print(
                f"Consensus as for {size:,} decoys, on {kept.sum()} Rosetta decoys ({name}): "
                f"Spearman with the exact form {spearman:.4f}; "
                f"mean absolute error {np.abs(found - exact)[kept].mean():.4f}"
            )


if __name__ == "__main__":
    labels()
    consensus()
