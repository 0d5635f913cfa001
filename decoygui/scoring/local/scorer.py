"""`local` as a ranking method."""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Ints
from decoygui.columns import Better, Column, Role
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.scoring.blend import shipped
from decoygui.scoring.local.network import Judgement, judge
from decoygui.scoring.scorer import Scorer, Scores


@dataclass
class Local(Scorer):
    """Like DL-Pro's, its flag tells good models from bad; middling ones fall either way."""

    @property
    def trained_on_(self) -> list[str]:
        return list(shipped()["trained_on"])

    def _predict(self, pool: Pool, job: Job) -> Scores:
        columns = local_columns(pool, pool.distinct, judge(pool, pool.distinct, job))
        gdt_ts = columns[0].values
        flags = np.where(np.isnan(gdt_ts), np.nan, gdt_ts >= shipped()["local_threshold"])
        return Scores(gdt_ts, columns, flags)


def local_columns(pool: Pool, rows: Ints, found: Judgement) -> list[Column]:
    """The judged `rows` and their copies get values, and the others stay empty."""
    columns = []
    for name, values, title in (
        ("local_gdt_ts", shipped()["local"].predict(found.signals), "GDT_TS"),
        ("local_lddt", found.signals["lddt"], "C-alpha lDDT"),
        ("local_lddt", found.residue_lddt, "The residue's lDDT"),
    ):
        filled = np.full((len(pool), *values.shape[1:]), np.nan, np.float32)
        filled[rows] = values
        if len(pool.distinct) < len(pool):
            filled = filled[pool.first_copy]
        origin = f"{title}, predicted from this model alone."
        columns.append(Column(name, filled, Role.SCORE, Better.HIGHER, origin=origin))
    return columns
