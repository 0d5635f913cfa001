"""Reasons not to take an evaluation's figures at face value."""

from collections.abc import Sequence

import numpy as np

from decoygui.jobs.job import Notice
from decoygui.pool import Pool
from decoygui.scoring.learner import Learner
from decoygui.scoring.proteins import is_among
from decoygui.scoring.scorer import Scorer

FEW_TARGETS = 5  # a bootstrap of fewer has too few different resamples to mean much


class TrainedOnTarget(Notice):
    pass


class GeneratedDecoys(Notice):
    pass


class ModelsLeftOut(Notice):
    pass


class FewTargets(Notice):
    pass


def doubts(
    scorers: dict[str, Scorer], pools: Sequence[Pool], targets: int, left_out: int
) -> list[Notice]:
    notices: list[Notice] = []
    sequences = [pool.residues.sequence for pool in pools]
    for name, scorer in scorers.items():
        seen = np.flatnonzero(is_among(sequences, getattr(scorer, "trained_on_", ())))
        if len(seen):
            examples = ", ".join([pools[n].name for n in seen[:5]] + ["..."] * (len(seen) > 5))
            text = (
                f"{name} was trained on the proteins of {len(seen)} of the {len(pools)} pools that "
                f"it is judged on ({examples}), so its figures flatter it. Use other targets"
            )
            way_out = ", or refit it in each fold." if isinstance(scorer, Learner) else "."
            notices.append(TrainedOnTarget(text + way_out))
    if any(pool.generated for pool in pools):
        text = "Generated decoys are made from the native, and prove nothing about real models."
        notices.append(GeneratedDecoys(text))
    if left_out:
        text = f"{left_out:,} models are left out of every row, as some method cannot score them."
        notices.append(ModelsLeftOut(text))
    if targets < FEW_TARGETS:
        text = f"With fewer than {FEW_TARGETS} proteins, intervals and thresholds mean little."
        notices.append(FewTargets(text))
    return notices
