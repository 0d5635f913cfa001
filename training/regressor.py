"""Rebuild the shipped regressor, with the settings that do best in cross-validation by protein.

Autoencoders are no candidates: most training pools are too small for one, and the shipped
regressor has to answer at once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from decoygui.arrays import Ints
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.scoring.evaluation.measures import correlation
from decoygui.scoring.fitted import save_scorer
from decoygui.scoring.proteins import folds_of, protein_numbers
from decoygui.scoring.regressor import SHIPPED, Example, Regressor
from decoygui.scoring.regressor_settings import FEATURES, REGRESSIONS
from training.data import training_pools

FOLDS = 5
JUDGED = 10  # models; a correlation over fewer is mostly noise


def held_out_pearson(
    regressor: Regressor, pools: Sequence[Pool], examples: Sequence[Example], folds: Ints
) -> float:
    """The mean over pools of the score's correlation with GDT_TS, when their protein is unseen."""
    found = []
    for fold in range(FOLDS):
        regressor.learn([examples[index] for index in np.flatnonzero(folds != fold)])
        for index in np.flatnonzero(folds == fold):
            score, truth = regressor.scores(examples[index].features).score, pools[index]["gdt_ts"]
            if (known := np.isfinite(truth)).sum() >= JUDGED:
                found.append(correlation(score[known], truth[known]))
    return float(np.mean(found))


def trials(pools: Sequence[Pool]) -> Iterator[tuple[float, Regressor]]:
    folds = folds_of(protein_numbers([pool.residues.sequence for pool in pools]), FOLDS, seed=0)
    for space, latent in product(("pca", "isomap"), (2, 5, 10, 20)):
        mapper = Regressor(space=space, latent=latent)
        examples = [mapper.example(pool, Job()) for pool in pools]
        for features, regression, cap in product(FEATURES, REGRESSIONS, (10.0, 20.0, None)):
            candidate = replace(mapper, features=features, regression=regression, cap=cap)
            pearson = held_out_pearson(candidate, pools, examples, folds)
            print(f"{pearson:6.3f}  {space} {latent}-D, {features}, {regression}, cap {cap}")
            yield pearson, candidate


def main() -> None:
    pools = training_pools()
    pearson, best = max(trials(pools), key=lambda trial: trial[0])
    save_scorer(best.fit(pools), SHIPPED)
    print(f"Wrote {best}, from {len(pools)} pools; held-out Pearson {pearson:.3f}")


if __name__ == "__main__":
    main()
