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
from decoygui.scoring.consensus import FEWEST_REFERENCES, Consensus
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
    forms = {
        "as for 60,000 decoys": Consensus(references=FEWEST_REFERENCES),
        "default": Consensus(),
    }
    for name, scorer in forms.items():
        estimate = scorer.predict(pool).score[rows]
        print(
            f"Consensus of {len(rows)} Rosetta decoys, {name}: Spearman with the exact form "
            f"{spearmanr(estimate, exact).statistic:.4f}; mean absolute error "
            f"{np.abs(estimate - exact).mean():.4f}"
        )


if __name__ == "__main__":
    labels()
    consensus("all" in sys.argv[1:])
