"""What an evaluation finds."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, NamedTuple

from decoygui.arrays import Floats
from decoygui.jobs.job import Notice

if TYPE_CHECKING:
    import pandas as pd

MEASURES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "target_balanced_accuracy": "Balanced accuracy per target",
    "auc": "Area under ROC",
    "pearson": "Pearson per target",
    "spearman": "Spearman per target",
    "loss": "GDT_TS lost by the top pick",
}


class Estimate(NamedTuple):
    """A value and its 95% bootstrap interval over targets. Each is NaN where it is undefined."""

    value: float
    low: float
    high: float


class Confusion(NamedTuple):
    """Counts of models. Positive is good."""

    true_positive: int
    false_negative: int
    false_positive: int
    true_negative: int


@dataclass(frozen=True)
class PoolResult:
    pool: str
    target: int  # pools of one protein share it
    fold: int
    models: int
    balanced_accuracy: float
    pearson: float
    spearman: float
    loss: float


@dataclass(frozen=True)
class MethodResult:
    method: str
    fitted: str  # what the evaluation itself fitted on the training side, in a few words
    estimates: Mapping[str, Estimate]  # by the names in MEASURES
    confusion: Confusion
    roc: Floats  # (points, 2) rates of false and of true positives; empty with only one class
    pools: Sequence[PoolResult]


@dataclass(frozen=True)
class Evaluation:
    methods: Sequence[MethodResult]  # those asked for, and then the reference rows
    notices: Sequence[Notice]  # reasons to doubt the figures; the job has published them too

    def __getitem__(self, method: str) -> MethodResult:
        return {each.method: each for each in self.methods}[method]

    def table(self) -> "pd.DataFrame":
        """One row a method."""
        import pandas as pd

        rows = []
        for each in self.methods:
            row: dict[str, object] = {
                "method": each.method,
                "fitted": each.fitted,
                "targets": len({pool.target for pool in each.pools}),
                "models": sum(pool.models for pool in each.pools),
            }
            for name, estimate in each.estimates.items():
                row |= zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True)
            rows.append(row | each.confusion._asdict())
        return pd.DataFrame(rows)

    def pool_table(self) -> "pd.DataFrame":
        """One row for each method and pool."""
        import pandas as pd

        return pd.DataFrame(
            {"method": each.method, **asdict(pool)} for each in self.methods for pool in each.pools
        )

    def roc_table(self) -> "pd.DataFrame":
        """One row for each point of each method's curve."""
        import pandas as pd

        points = [(each.method, *point) for each in self.methods for point in each.roc]
        return pd.DataFrame(points, columns=["method", "false_positive_rate", "true_positive_rate"])
