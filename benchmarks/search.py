"""The paper's 128-model search beside plain Keras, and its winners beside an unpruned search's.

The baseline is extrapolated: a few epochs of four of its models stand for 100 epochs of all its
trainings. Our time is measured whole, with compiling and without imports.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import fmean

import decoygui
from benchmarks.generated import generated_pool
from benchmarks.plain_keras import plain_fit
from benchmarks.timing import report
from decoygui.embedding.autoencoder import warm_up
from decoygui.embedding.grid import PAPER_GRID, Grid, SearchSettings
from decoygui.embedding.preparation import prepare
from decoygui.embedding.search import Row
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.workflows.search import search

SAMPLED_EPOCHS = 10


def baseline_seconds(pool: Pool, grid: Grid) -> float:
    prepared = prepare(pool, 0, Job())
    runs = [
        plain_fit(prepared, SAMPLED_EPOCHS, deep=deep, encoder=encoder, decoder=decoder)
        for deep in (False, True)
        for encoder, decoder in (("identity", "sigmoid"), ("prelu", "leaky-relu"))
    ]
    each = fmean(run.seconds + (100 - SAMPLED_EPOCHS) * run.epoch_seconds for run in runs)
    return each * len(grid) * SearchSettings().repeats


def described(row: Row) -> str:
    model = row.settings
    return f"{model.architecture} {model.encoder}/{model.decoder} {row.mean:.3f}"


def compare_winners(pruned: list[Row], full: list[Row]) -> None:
    for latent in (None, *sorted({row.settings.latent for row in full})):
        ours, theirs = (
            next(row for row in rows if latent in (None, row.settings.latent))
            for rows in (pruned, full)
        )
        print(
            f"Winner {f'at {latent}-D' if latent else 'of all'}: {described(ours)}; "
            f"unpruned: {described(theirs)}; {ours.mean / theirs.mean - 1:+.1%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--native", default="1dtd", help="one of the paper's twelve")
    parser.add_argument("--decoys", type=int, default=1000)
    parser.add_argument("--winners", action="store_true", help="also run the unpruned search")
    parser.add_argument("--latent", type=int, nargs="+", default=PAPER_GRID.axes["latent"])
    chosen = parser.parse_args()
    grid = Grid({**PAPER_GRID.axes, "latent": chosen.latent})
    pool = decoygui.load(generated_pool(chosen.native, chosen.decoys, "silent"))
    print(f"{len(pool):,} generated decoys of {len(pool.residues)} residues", flush=True)
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder) / "journal"  # so that the unpruned search repeats no training
        start = time.perf_counter()
        pruned = search(pool, grid, journal=journal)
        seconds = time.perf_counter() - start
        report(
            f"The {len(grid)}-model search",
            seconds,
            "plain Keras (extrapolated)",
            baseline_seconds(pool, grid),
        )
        if chosen.winners:
            compare_winners(pruned, search(pool, grid, SearchSettings(prune=False), journal))


if __name__ == "__main__":
    main()
