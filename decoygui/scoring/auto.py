"""The default method."""

from dataclasses import dataclass

from decoygui.jobs.job import Job, Notice
from decoygui.pool import Pool
from decoygui.scoring.classifiers.dl_pro import shipped_dl_pro
from decoygui.scoring.consensus import Consensus
from decoygui.scoring.scorer import Scorer, Scores

FEWEST_FOR_CONSENSUS = 3  # two models are each as like the other


class TooFewForConsensus(Notice):
    pass


@dataclass
class Auto(Scorer):
    """Consensus, or DL-Pro where there are too few different models to agree."""

    def _predict(self, pool: Pool, job: Job) -> Scores:
        if len(pool.distinct) >= FEWEST_FOR_CONSENSUS:
            return Consensus().predict(pool, job)
        job.publish(
            TooFewForConsensus("Pools of one or two different models are ranked by DL-Pro.")
        )
        return shipped_dl_pro().predict(pool, job)
