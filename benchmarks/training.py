"""Both recipes beside the paper's as a plain Keras `fit`.

By default: the time of an epoch on generated decoys, and the test error on two real pools. With
--sooner: the time to the baseline's final error, which takes the baseline's whole 100 epochs.
Imports and superposing count on neither side.
"""

import argparse
import time

import numpy as np

import decoygui
from benchmarks.generated import generated_pool
from benchmarks.plain_keras import plain_fit
from benchmarks.timing import REAL_DATA, report
from decoygui.embedding.autoencoder import Autoencoder, warm_up
from decoygui.embedding.history import Epoch
from decoygui.embedding.preparation import Prepared, prepare
from decoygui.jobs.job import Job

REAL_POOLS = ("rosetta/brd4_1py6A", "alphafold/mpt53_1lu4A")


def fit(model: Autoencoder, prepared: Prepared, stop_at: int | None = None) -> list[float]:
    """The seconds from the start to the end of each epoch."""
    start, times = time.perf_counter(), []

    def listen(event: object) -> None:
        if isinstance(event, Epoch):
            times.append(time.perf_counter() - start)
            if event.number == stop_at:
                job.stopping.set()

    job = Job(listen)
    model.fit_prepared(prepared, job)
    return times


def error_of(model, prepared: Prepared) -> float:
    return model.mse(prepared.deviations.take(prepared.split.test), Job())


def epochs(prepared: Prepared, count: int) -> None:
    theirs = plain_fit(prepared, count).epoch_seconds
    ours = np.median(np.diff(fit(Autoencoder(recipe="paper", epochs=count), prepared)))
    report("An epoch of the paper recipe", float(ours), "plain Keras", theirs)


def sooner(prepared: Prepared) -> None:
    model = Autoencoder()
    times = fit(model, prepared)  # the first in this process, so it compiles
    print(
        f"tuned: test error {error_of(model, prepared):.3f} after {len(times)} epochs and "
        f"{times[-1]:.1f} s; PCA: {error_of(model.pca_, prepared):.3f}"
    )
    baseline = plain_fit(prepared)
    print(f"plain Keras: test error {baseline.test_mse:.3f} after {baseline.seconds:.1f} s")
    for number, seconds in enumerate(times, 1):
        fit(model, prepared, stop_at=number)  # one seed gives one result, so this is that run again
        if error_of(model, prepared) <= baseline.test_mse:
            report(
                f"To the same test error (epoch {number})", seconds, "plain Keras", baseline.seconds
            )
            return
    print("tuned never reached the baseline's error")


def errors(name: str, seed: int) -> None:
    prepared = prepare(
        decoygui.load(REAL_DATA / "pools/test" / name / "models.tar.xz"), seed, Job()
    )
    tied, untied = (plain_fit(prepared, seed=seed, tied=each).test_mse for each in (True, False))
    print(f"{name}: plain Keras at 2-D, tied {tied:.3f}, untied {untied:.3f}")
    for latent, refine in ((2, False), (2, True), (5, True), (10, True), (20, True)):
        model = Autoencoder(latent, seed, refine=refine).fit_prepared(prepared, Job())
        ours, pca = error_of(model, prepared), error_of(model.pca_, prepared)
        line = f"  tuned at {latent}-D{'' if refine else ', unrefined'}: {ours:.3f}"
        line += f"; {ours / pca - 1:+.0%} on PCA's {pca:.3f}"
        if latent == 2:
            line += f"; {ours / min(tied, untied) - 1:+.0%} on the better baseline"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decoys", type=int, default=60_000)
    parser.add_argument("--seed", type=int, default=0)
    only = parser.add_mutually_exclusive_group()
    for part in ("sooner", "epochs", "errors"):
        only.add_argument(f"--{part}", action="store_true", help="run only this part")
    chosen = parser.parse_args()
    warm_up()
    if not chosen.errors:
        pool = decoygui.load(generated_pool("1hhp", chosen.decoys))
        prepared = prepare(pool, chosen.seed, Job())
        print(f"{len(pool):,} generated decoys of {len(pool.residues)} residues")
        if chosen.sooner:
            sooner(prepared)
        else:
            epochs(prepared, count=6)
    if not (chosen.sooner or chosen.epochs):
        for name in REAL_POOLS:
            errors(name, chosen.seed)


if __name__ == "__main__":
    main()
