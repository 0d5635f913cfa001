"""The autoencoder paper's Tables 3 to 6, on the real pools and on generated ones.

Each cell is the mean squared error of scaled RMSD, with the explained variance in brackets. The
paper trains on two thirds of the proteins; here each third is tested in turn.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from sklearn.metrics import explained_variance_score, mean_squared_error

from benchmarks.generated import PAPER_NATIVES, generated_pool
from benchmarks.timing import REAL_DATA
from decoygui.columns import Column, Role
from decoygui.embedding.settings import RECIPES
from decoygui.geometry.superposition import rmsd
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.scoring.proteins import folds_of, protein_numbers
from decoygui.scoring.regressor import Example, Regressor, difficulty_of
from decoygui.scoring.regressor_settings import REGRESSIONS
from decoygui.workflows.load import load
from decoygui.workflows.natives import set_native
from decoygui.workflows.targets import load_targets

TABLES = {"easy": 3, "medium": 4, "hard": 5, "combined": 6}
FOLDS = 3
FEWEST_MODELS = 100  # a map of 20 axes needs some
# The lowest RMSD in each of the paper's pools, from its Table 1.
PAPER_LOWEST = {
    "1ail": 0.50, "1dtd": 0.51, "1tig": 0.60, "1hz6": 0.72, "1c8c": 1.08, "2ci2": 1.21,
    "1hhp": 1.52, "2h5n": 2.00, "2ezk": 2.56, "1aoy": 3.26, "1isu": 5.53, "1aly": 8.53,
}  # fmt: skip


def real_pools() -> list[Pool]:
    pools = load_targets(REAL_DATA / "pools").pools
    labelled = (pool for pool in pools if "rmsd" in pool.columns)
    return [pool for pool in labelled if np.isfinite(pool["rmsd"]).sum() >= FEWEST_MODELS]


def generated_pools(count: int) -> list[Pool]:
    """Decoys nearer than the paper's best are dropped, which gives each pool its difficulty."""
    pools = []
    for name, lowest in PAPER_LOWEST.items():
        pool = set_native(
            load(generated_pool(name, count, "silent")), PAPER_NATIVES / f"{name}.pdb"
        )
        values = rmsd(pool.ca, pool.mask, pool.native.ca, pool.native.mask)
        pool = pool.with_columns(Column("rmsd", values, Role.LABEL))
        pools.append(replace(pool.take(np.flatnonzero(pool["rmsd"] >= lowest)), name=name))
    return pools


def truth_of(regressor: Regressor, examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    """Scaled RMSDs, and weights that make the pools count alike."""
    values = [regressor.scaled(each.rmsd[each.usable]) for each in examples]
    sizes = np.array([len(each) for each in values])
    return np.concatenate(values), 1 / np.repeat(sizes, sizes)


def cell(regressor: Regressor, examples: Sequence[Example], folds: np.ndarray, mean=False) -> str:
    """With `mean`, every decoy gets the mean of the training pools."""
    results = []
    for fold in np.unique(folds):
        train = [examples[index] for index in np.flatnonzero(folds != fold)]
        test = [examples[index] for index in np.flatnonzero(folds == fold)]
        truth, weights = truth_of(regressor.learn(train), test)
        guess = np.concatenate([regressor.estimate(each.features)[each.usable] for each in test])
        if mean:
            known, known_weights = truth_of(regressor, train)
            guess[:] = np.average(known, weights=known_weights)
        measures = (mean_squared_error, explained_variance_score)
        results.append([measure(truth, guess, sample_weight=weights) for measure in measures])
    error, explained = np.round(np.mean(results, axis=0), 3) + 0  # adding zero drops a bare minus
    return f"{error:.3f} ({explained:.2f})"


def print_tables(source: str, pools: Sequence[Pool], mappers: Sequence[Regressor]) -> None:
    examples = {
        (mapper.space, mapper.latent): [mapper.example(pool, Job()) for pool in pools]
        for mapper in mappers
    }
    spaces, latents = (list(dict.fromkeys(part)) for part in zip(*examples, strict=True))
    proteins = protein_numbers([pool.residues.sequence for pool in pools])
    for difficulty, number in TABLES.items():
        rows = [
            i for i, pool in enumerate(pools) if difficulty in ("combined", difficulty_of(pool))
        ]
        count = len(set(proteins[rows]))
        names = ", ".join(f"{pools[row].name} ({len(pools[row])})" for row in rows)
        print(f"\n## Table {number}: {difficulty}, {count} {source} proteins\n\n{names}\n")
        if count < 2:
            print("Too few proteins to train on some and test on others.")
            continue
        folds = folds_of(proteins[rows], FOLDS, seed=0)
        chosen = {key: [each[row] for row in rows] for key, each in examples.items()}
        columns = list(product(spaces, REGRESSIONS))
        print("| |", " | ".join(map(" ".join, columns)), "|\n" + "|---" * (len(columns) + 1) + "|")
        for features, latent in product(("codes", "shared"), latents):
            cells = (
                cell(Regressor(regression, features=features), chosen[space, latent], folds)
                for space, regression in columns
            )
            print(f"| {features}, {latent}-D |", " | ".join(cells), "|", flush=True)
        baseline = cell(Regressor(), chosen[spaces[0], latents[0]], folds, mean=True)
        print("| predict the mean |", f"{baseline} | " * len(columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--autoencoder", choices=RECIPES, help="add its columns, by this recipe")
    parser.add_argument("--decoys", type=int, default=3000, help="generated for each native")
    parser.add_argument("--latent", type=int, nargs="+", default=[2, 5, 10, 20])
    parser.add_argument("--pools", choices=("real", "generated"), help="only these")
    given = parser.parse_args()
    spaces = ["autoencoder"] * bool(given.autoencoder) + ["pca", "isomap"]
    shared = {"recipe": given.autoencoder or "tuned", "sample": max(given.decoys, 2000)}
    mappers = [
        Regressor(space=space, latent=latent, **shared)
        for space, latent in product(spaces, given.latent)
    ]
    if given.pools != "generated":
        print_tables("real", real_pools(), mappers)
    if given.pools != "real":
        print_tables("generated", generated_pools(given.decoys), mappers)


if __name__ == "__main__":
    main()
