"""The autoencoder paper's Table 2: test errors at 2-D, as mean (variance) over the repeats.

By default it takes the real pools of 1,000 models or more. --generated adds pools of that size for
the paper's twelve natives; the paper's own had 50,000 or more.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import decoygui
from benchmarks.generated import PAPER_NATIVES, generated_pool
from benchmarks.timing import REAL_DATA
from decoygui.embedding.grid import SearchSettings
from decoygui.embedding.journal import Journal
from decoygui.embedding.preparation import prepare
from decoygui.embedding.search import Row, Search
from decoygui.embedding.settings import TrainSettings
from decoygui.jobs.job import Job


def paper(architecture: str, encoder: str, decoder: str) -> TrainSettings:
    return TrainSettings(
        recipe="paper", architecture=architecture, encoder=encoder, decoder=decoder
    )


MODELS = {
    "Vanilla, linear": paper("vanilla", "identity", "identity"),
    "Vanilla, sigmoid": paper("vanilla", "sigmoid", "identity"),
    "Orthogonal, sigmoid": paper("orthogonal", "sigmoid", "sigmoid"),
    "Deep, PReLU": paper("deep", "prelu", "prelu"),
    "Tuned": TrainSettings(),
}


def real_pools(fewest: int) -> Iterator[tuple[str, Path]]:
    with (REAL_DATA / "pools" / "index.tsv").open() as index:
        for row in csv.DictReader(index, delimiter="\t"):
            if int(row["models"]) >= fewest:
                yield (
                    row["pool"].split("/", 1)[1],
                    REAL_DATA / "pools" / row["pool"] / "models.tar.xz",
                )


def cell(row: Row) -> str:
    if row.status != "done":
        return row.status
    return f"{row.mean:.2f}" + (f" ({row.variance:.1g})" if len(row.test_mses) > 1 else "")


def print_table(title: str, sources: list[tuple[str, Path]], repeats: int) -> None:
    if not sources:
        return
    print(f"\n| {title} | Decoys | PCA | {' | '.join(MODELS)} |\n{'|---' * (len(MODELS) + 3)}|")
    shares = []
    for name, path in sources:
        pool, job = decoygui.load_all(path).pools[0], Job()
        search = Search(
            prepare(pool, 0, job), SearchSettings(repeats, False), Journal(pool, None), job
        )
        rows = search.run(list(MODELS.values()))
        pca = rows[-1].pca_test_mse
        shares.append([row.mean / pca for row in rows])
        print(f"| {name} | {len(pool):,} | {pca:.2f} | {' | '.join(map(cell, rows))} |", flush=True)
    means = " | ".join(f"{fmean(column):.2f}" for column in zip(*shares, strict=True))
    print(f"| Mean share of PCA's | | 1 | {means} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fewest", type=int, default=1000, help="models in a real pool")
    parser.add_argument("--generated", type=int, metavar="DECOYS")
    parser.add_argument("--repeats", type=int, default=3)
    chosen = parser.parse_args()
    print_table("Real pool", list(real_pools(chosen.fewest)), chosen.repeats)
    if chosen.generated:
        names = sorted(native.stem for native in PAPER_NATIVES.glob("*.pdb"))
        sources = [(name, generated_pool(name, chosen.generated, "silent")) for name in names]
        print_table("Generated from", sources, chosen.repeats)


if __name__ == "__main__":
    main()
