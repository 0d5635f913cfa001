"""Training a scorer on labelled targets."""

from collections.abc import Sequence

from decoygui.io.loading import Loaded
from decoygui.io.project.project import as_project
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.scoring.learner import Learner
from decoygui.scoring.trainable import learner_for
from decoygui.settings import Settings
from decoygui.workflows.load import Paths, load_all, some_pools
from decoygui.workflows.targets import labelled


def fit(
    pools: Pool | Sequence[Pool] | Loaded,
    method: str = "dl-pro",
    settings: Settings | None = None,
    natives: Paths = (),
    job: Job | None = None,
) -> Learner:
    """Train on pools that have a native or labels, publishing a `FitStep` for each iteration.

    `settings` are of the class that `TRAINABLE` gives for the method. DL-Pro pretrains on the
    pools' models and natives, and on any further structures in `natives`.
    """
    job = job or Job()
    learner = learner_for(method, **(settings.get_params() if settings else {}))
    pools = labelled(as_project(pools).pools, learner.label, job)
    library = read_library(natives, job) if learner.pretrains else []
    return learner.fit([*pools, *library], job)


def read_library(natives: Paths, job: Job) -> list[Pool]:
    """Unlabelled structures, one pool for each protein."""
    if not natives:
        return []
    return [pool.without_labels() for pool in some_pools(load_all(natives, job=job))]
