"""The DL-Pro paper's comparison, by its protocol: Figures 5 to 7 and the confusion matrices.

    python -m benchmarks.paper_dl_pro --repeats 10 --iterations 500

Those are the paper's counts, and take hours. The defaults give a first look. Nothing fitted here
ships, so the CASP pools of both train/ and test/ are used.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.scoring.classifiers.energy import with_column
from decoygui.scoring.evaluation.folds import Folds
from decoygui.scoring.evaluation.measures import measure
from decoygui.scoring.evaluation.results import Confusion
from decoygui.scoring.evaluation.rows import Row, method_row, one_answer_row
from decoygui.scoring.evaluation.settings import EvaluationSettings
from decoygui.scoring.learner import Learner
from decoygui.scoring.proteins import is_among
from decoygui.scoring.trainable import learner_for
from decoygui.workflows.targets import load_targets
from training.data import ROOT, native_pools, pool_folders

SHORTEST, LONGEST_NATIVE = 93, 113
POTENTIALS = ("opus-ca", "dope", "dfire", "rw")
SETTINGS = EvaluationSettings()
SHOWN = ("accuracy", "balanced_accuracy", "target_balanced_accuracy")


def data_set() -> list[Pool]:
    """Good and bad models of 93 residues or more that all potentials score, one for each GDT_TS."""
    folders = pool_folders("train") | pool_folders("test")
    pools = []
    for pool in load_targets([f for n, f in folders.items() if n.startswith("casp")]).pools:
        gdt_ts = pool["gdt_ts"]
        classed = (gdt_ts >= SETTINGS.good) | (gdt_ts < SETTINGS.bad)
        rows = np.flatnonzero(classed & (pool.mask.sum(axis=1) >= SHORTEST))
        if not len(rows):
            continue
        pool = pool.take(rows[np.unique(gdt_ts[rows], return_index=True)[1]])
        for name in POTENTIALS:
            pool = with_column(pool, name, Job())
        scored = np.flatnonzero(np.isfinite([pool[name] for name in POTENTIALS]).all(axis=0))
        if len(scored):
            pools.append(pool.take(scored))
    return pools


def library(pools: list[Pool]) -> list[Pool]:
    natives = [each for each in native_pools() if SHORTEST <= len(each.residues) <= LONGEST_NATIVE]
    targets = [pool.residues.sequence for pool in pools]
    alike = is_among([each.residues.sequence for each in natives], targets)
    return [each for each, is_alike in zip(natives, alike, strict=True) if not is_alike]


def learners(repeats: int, iterations: int) -> Iterator[tuple[str, int, Learner]]:
    """Each run's family, its width (0 if it has none), and its untrained scorer."""
    for name in POTENTIALS:
        yield f"EC-{name.upper()}", 0, learner_for(f"ec:{name}")
    paper = {"mode": "middle", "balanced": False}
    yield "SVM", 0, learner_for("svm", **paper)
    paper |= {"iterations": iterations, "classifier_decay": 3e-3}
    for seed in range(repeats):
        yield "Our default", 0, learner_for("dl-pro", seed=seed, iterations=iterations)
        for width in 25, 50, 100, 150, 200, 250:
            yield "FFNN", width, learner_for("ffnn", layers=(width,), seed=seed, **paper)
        for width in 50, 100, 150, 200, 250:
            yield "DL-Pro1", width, learner_for("dl-pro", layers=(width,), seed=seed, **paper)
        for width in 100, 200, 300, 400, 500:
            yield "DL-Pro2", width, learner_for("dl-pro", layers=(300, width), seed=seed, **paper)


def compare(repeats: int, iterations: int, only: list[str] | None) -> pd.DataFrame:
    """One row for each family and width, averaged over the repeats."""
    pools = data_set()
    natives, folds = library(pools), Folds.of(pools, SETTINGS.folds, SETTINGS.seed)
    everyone = [np.ones(len(pool), bool) for pool in pools]
    print(
        f"{sum(map(len, pools))} models, {folds.targets.max() + 1} targets, {len(natives)} natives"
    )
    runs = []

    def record(row: Row, width: int = 0) -> None:
        result = measure(row.method, row.fitted, row.answers(folds, everyone), SETTINGS)
        figures = {name: result.estimates[name].value for name in SHOWN}
        _, low, high = result.estimates["accuracy"]
        figures |= {"accuracy_low": low, "accuracy_high": high}
        runs.append({"method": row.method, "width": width, **figures, **result.confusion._asdict()})
        print(row.method, width or "", *(f"{figures[name]:.3f}" for name in SHOWN), flush=True)

    record(Row("everything good", "nothing", everyone, everyone))
    record(one_answer_row(pools, everyone, SETTINGS))
    for family, width, learner in learners(repeats, iterations):
        if not only or f"{family}:{width}" in only:
            record(method_row(family, learner, folds, natives, SETTINGS, Job()), width)
    return pd.DataFrame(runs).groupby(["method", "width"], sort=False).mean().reset_index()


def draw(table: pd.DataFrame, best: pd.DataFrame, folder: Path) -> None:
    larger_class = max(table["accuracy"][0], 1 - table["accuracy"][0])  # from "everything good"
    is_energy = best["method"].str.startswith("EC-")
    finalists = pd.concat([best[is_energy].nlargest(1, "accuracy"), best[~is_energy][2:]])
    for number, rows in (5, best[is_energy]), (6, table[table["width"] > 0]), (7, finalists):
        figure = Figure(figsize=(6, 4), layout="constrained")
        axes = figure.subplots()
        if number == 6:
            for family, line in rows.groupby("method"):
                axes.plot(line["width"], line["accuracy"], "o-", label=family)
            axes.set_xlabel("Units in the last hidden layer")
        else:
            spans = rows[["accuracy_low", "accuracy_high"]].sub(rows["accuracy"], axis=0).abs()
            axes.bar(rows["method"], rows["accuracy"], yerr=spans.T.to_numpy())
        axes.axhline(larger_class, color="grey", linestyle=":", label="Always the larger class")
        axes.set(ylabel="Accuracy", ylim=(0, 1))
        axes.legend()
        figure.savefig(folder / f"figure_{number}.png", dpi=150)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--iterations", type=int, default=10)
    parser.add_argument("--only", nargs="+", metavar="FAMILY:WIDTH", help="such as DL-Pro1:100")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "build" / "paper_dl_pro")
    arguments = parser.parse_args()
    table = compare(arguments.repeats, arguments.iterations, arguments.only)
    best = table.loc[table.groupby("method", sort=False)["accuracy"].idxmax()]
    arguments.output.mkdir(parents=True, exist_ok=True)
    table.to_csv(arguments.output / "runs.csv", index=False)
    draw(table, best, arguments.output)
    print("\nEach method at its best width, with its confusion matrix")
    columns = ["method", "width", *SHOWN, "accuracy_low", "accuracy_high", *Confusion._fields]
    print(best[columns].round(3).to_string(index=False))
    print(f"Wrote the figures to {arguments.output}")


if __name__ == "__main__":
    main()
