"""The unit of work of a search. A trial and its outcome are plain, so they can run anywhere."""

import json
from dataclasses import dataclass

from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.preparation import Prepared
from decoygui.embedding.recipes import recipe_of
from decoygui.embedding.settings import TrainSettings
from decoygui.jobs.job import Job
from decoygui.jobs.quiet import Silent


@dataclass(frozen=True)
class Trial:
    settings: TrainSettings
    repeat: int = 0  # changes the first weights and the batches, but not the split
    share: float = 1.0  # of the model's epochs

    @property
    def key(self) -> str:
        return json.dumps([self.settings.get_params(), self.repeat, self.share], sort_keys=True)


@dataclass(frozen=True)
class Outcome:
    """Means per coordinate, in square angstroms."""

    validation_mse: float
    test_mse: float
    pca_test_mse: float


def run_trial(trial: Trial, prepared: Prepared, job: Job) -> Outcome:
    model = Autoencoder(**trial.settings.get_params())
    model.seed += trial.repeat
    if trial.share < 1:
        model.epochs = max(
            1, round(trial.share * recipe_of(model, len(prepared.split.train)).epochs)
        )
    quiet = Silent(job)
    quiet.stopping = job.stopping
    model.fit_prepared(prepared, quiet)
    validation = prepared.deviations.take(prepared.split.validation)
    test = prepared.deviations.take(prepared.split.test)
    return Outcome(
        model.mse(validation, quiet), model.mse(test, quiet), model.pca_.mse(test, quiet)
    )
