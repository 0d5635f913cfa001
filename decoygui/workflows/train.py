"""Training an autoencoder on a pool, with PCA beside it."""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats
from decoygui.columns import Column, Role
from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.errors import error_columns
from decoygui.embedding.history import Epoch
from decoygui.embedding.pca import PCA
from decoygui.embedding.preparation import Deviations, Prepared
from decoygui.embedding.settings import TrainSettings
from decoygui.jobs.job import Job, Notice
from decoygui.pool import Pool

_HARDLY_BETTER = 0.95


class LearnedNothing(Notice):
    """The paper's PReLU starts with a slope of zero, so a small code can be dead from the start."""


@dataclass(frozen=True, eq=False)
class Training:
    """Errors are means per coordinate over the test decoys, in square angstroms."""

    pool: Pool  # with the embeddings, the reconstruction errors and the split
    model: Autoencoder
    test_mse: float
    pca_test_mse: float

    @property
    def pca(self) -> PCA:
        return self.model.pca_

    @property
    def history(self) -> list[Epoch]:
        return self.model.history_

    @property
    def test_rmsd(self) -> float:
        """The same error as a distance between C-alphas, in angstroms."""
        return float(np.sqrt(3 * self.test_mse))

    @property
    def pca_test_rmsd(self) -> float:
        return float(np.sqrt(3 * self.pca_test_mse))


def train(pool: Pool, settings: TrainSettings | None = None, job: Job | None = None) -> Training:
    """Publishes an `Epoch` after each epoch. `job.stopping` ends it with the model so far."""
    job = job or Job()
    model = Autoencoder(**(settings or TrainSettings()).get_params())
    prepared = model.prepare(pool, job)
    return training_of(pool, model.fit_prepared(prepared, job), prepared, job)


def training_of(pool: Pool, model: Autoencoder, prepared: Prepared, job: Job) -> Training:
    """The result of a model that was fitted on `prepared`."""
    deviations, split = prepared.deviations, prepared.split
    pool, squares = _embedded(pool, model, deviations, job)
    test, pca = deviations.take(split.test), model.pca_
    test_mse, pca_test_mse = deviations.mse(squares, split.test), pca.mse(test, job)
    at_the_mean = np.zeros((len(test), model.latent), np.float32)
    if test_mse > _HARDLY_BETTER * test.mse(pca.squares(test, at_the_mean, job)) > pca_test_mse:
        text = "The model does no better than the mean structure. Try more epochs or another seed."
        job.publish(LearnedNothing(text))
    origin = "Whether the autoencoder learned from the model, was watched on it, or never saw it."
    pool = pool.with_columns(Column("split", split.labels(), Role.DETAIL, origin=origin))
    pool = pool.with_makers({"test errors": [test_mse, pca_test_mse]})
    return Training(pool, model, test_mse, pca_test_mse)


def apply_embedding(pool: Pool, model: Autoencoder, job: Job | None = None) -> Pool:
    """Place a pool in a trained model's space. Its residues are matched by sequence."""
    job = job or Job()
    return _embedded(pool, model, model.frame.deviations(pool, job), job)[0]


def _embedded(
    pool: Pool, model: Autoencoder, deviations: Deviations, job: Job
) -> tuple[Pool, Floats]:
    codes = model.encode(deviations, job)
    squares = model.squares(deviations, codes, job)
    pool = pool.with_embedding("autoencoder", codes)
    pool = pool.with_embedding("pca", model.pca_.encode(deviations, job))
    if pool.makers.get("autoencoder") is not model:
        pool = pool.with_makers({"test errors": []})
    pool = pool.with_makers({"autoencoder": model, "pca": model.pca_})
    laid_out = model.frame.laid_over(pool, squares), model.frame.laid_over(pool, deviations.mask)
    return pool.with_columns(*error_columns(*laid_out, "the autoencoder")), squares
