"""The accuracy of `local` and `auto` on the test pools, and their speed.

python -m benchmarks.ranking [accuracy] [speed]
"""

import subprocess
import sys
import tempfile

import numpy as np
import pandas as pd

import decoygui
from benchmarks.timing import report, seconds
from benchmarks.voromqa import against_voromqa
from decoygui.pool import Pool
from decoygui.scoring.blend import shipped
from decoygui.scoring.proteins import protein_numbers
from training.data import pool_folders, training_pools

NEAR_NATIVE = 0.7
CASP13 = "casp/T0951", "casp/T0953s1", "casp/T0974s1", "casp/T1019s2"
HOPELESS = "casp/T0953s1", "rosetta/brd4_1py6A", "membrane-lowres/brd7"


def consensus_threshold() -> float:
    """The one that makes the fewest errors on train/, as a mean over targets."""
    tried = np.linspace(0.3, 1, 141)
    errors = [
        np.mean((pool["score"] >= tried[:, None]) != (pool["gdt_ts"] >= NEAR_NATIVE), axis=1)
        for pool in (decoygui.rank(each, "consensus") for each in training_pools())
    ]
    return float(tried[np.argmin(np.mean(errors, axis=0))])


def figures(pool: Pool, threshold: float) -> dict[str, float]:
    truth, found = pool["gdt_ts"], {}
    for name, column in ("local", "local_gdt_ts"), ("auto", "score"), ("consensus", "consensus"):
        found[f"{name} r"] = pd.Series(pool[column]).corr(pd.Series(truth))
        found[f"{name} loss"] = truth.max() - truth[np.nanargmax(pool[column])]
    good, bad = truth >= NEAR_NATIVE, truth < 0.4
    if good.any() and bad.any():
        flags = pool["local_gdt_ts"] >= shipped()["local_threshold"]
        found["local balanced"] = (flags[good].mean() + 1 - flags[bad].mean()) / 2
    if pool.native is not None:
        local = decoygui.compare(pool).residue_columns
        found["residue r"] = pd.Series(local["lddt"].values.ravel()).corr(
            pd.Series(local["local_lddt"].values.ravel())
        )
    return found | {
        "auto errors": np.mean(pool["near_native"] != good),
        "consensus errors": np.mean((pool["consensus"] >= threshold) != good),
        "covered": np.mean((pool["predicted_low"] <= truth) & (truth <= pool["predicted_high"])),
        "flagged": np.mean(pool["near_native"] == 1),
    }


def calibration_error(pools: list[Pool]) -> float:
    """Expected calibration error over ten bins, with every pool counting the same."""
    chance = np.concatenate([pool["near_native_probability"] for pool in pools])
    good = np.concatenate([pool["gdt_ts"] >= NEAR_NATIVE for pool in pools])
    weights = np.concatenate([np.full(len(pool), 1 / len(pool) / len(pools)) for pool in pools])
    return float(np.abs(np.bincount((chance * 10).astype(int), weights * (chance - good))).sum())


def mean_with_interval(values: pd.Series, proteins: pd.Series) -> str:
    """95%, by a bootstrap over proteins."""
    groups = values.dropna().groupby(proteins)
    if not len(groups):
        return ""
    drawn = np.random.default_rng(0).integers(len(groups), size=(2000, len(groups)))
    means = groups.sum().to_numpy()[drawn].sum(axis=1) / groups.size().to_numpy()[drawn].sum(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return f"{values.mean():.3f} ({low:.3f} to {high:.3f})"


def accuracy() -> None:
    folders, threshold = pool_folders("test"), consensus_threshold()
    pools = [decoygui.rank(decoygui.load_targets(each).pools[0]) for each in folders.values()]
    table = pd.DataFrame([figures(pool, threshold) for pool in pools], list(folders))
    proteins = pd.Series(protein_numbers([pool.residues.sequence for pool in pools]), table.index)
    kinds = table.index.str.split("/").str[0]
    families = {
        "CASP13": table.index.isin(CASP13),
        "CASP pools": kinds == "casp",
        "Domains": kinds == "casp12-domains",
        "Rosetta": kinds == "rosetta",
        "The rest": ~kinds.str.startswith("casp"),
        "All": kinds != "",
    }
    summary = {
        name: table[rows].apply(mean_with_interval, args=(proteins,))
        for name, rows in families.items()
    }
    print(table.round(3).to_string(), pd.DataFrame(summary).to_string(), sep="\n\n")
    print(f"Consensus flags from {threshold:.3f}; calibration error {calibration_error(pools):.3f}")
    print("Flagged where no model is good:", table["flagged"][list(HOPELESS)].to_dict())


def speed() -> None:
    against_voromqa("local", repeats=1)
    with tempfile.TemporaryDirectory() as folder:
        decoygui.generate(decoygui.EXAMPLE_NATIVE, 5, folder)

        def fresh(*arguments: str) -> float:
            command = [sys.executable, *arguments]
            return seconds(lambda: subprocess.run(command, check=True, capture_output=True))

        ours = fresh("-c", "from decoygui.cli.main import main; main()", "rank", folder)
        report(
            "Five models from a cold start",
            ours,
            "import tensorflow",
            fresh("-c", "import tensorflow"),
        )


if __name__ == "__main__":
    parts = {"accuracy": accuracy, "speed": speed}
    for part in sys.argv[1:] or parts:
        parts[part]()
