"""Ranking by how well an autoencoder rebuilds each decoy: how usual it is, not how right."""

from dataclasses import dataclass, replace

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.errors import error_columns
from decoygui.embedding.settings import SpaceSettings
from decoygui.embedding.split import cross_splits
from decoygui.jobs.job import Job
from decoygui.jobs.quiet import Silent
from decoygui.pool import Pool
from decoygui.scoring.scorer import Scorer, Scores
from decoygui.settings import setting


@dataclass
class Reconstruction(SpaceSettings, Scorer):
    """A network favours the decoys it learned from, so each is judged by one that never saw it.

    A `model` that is already trained is used as it is instead.
    """

    folds: int = setting(3, "How many autoencoders share the judging.", minimum=2, maximum=10)
    model: Autoencoder | None = None

    def _predict(self, pool: Pool, job: Job) -> Scores:
        if self.model is None:
            judge = "an autoencoder that never saw it"
            columns = error_columns(*self._cross_fitted(pool, job), judge, "held_out_error")
        else:
            frame = self.model.frame
            deviations = frame.deviations(pool, job)
            squares = self.model.squares(deviations, self.model.encode(deviations, job), job)
            laid = frame.laid_over(pool, squares), frame.laid_over(pool, deviations.mask)
            columns = error_columns(*laid, "the autoencoder")
        return Scores(-columns[0].values, columns)

    def _cross_fitted(self, pool: Pool, job: Job) -> tuple[Floats, Bools]:
        model, quiet = Autoencoder(self.latent, self.seed), Silent(job)
        prepared = model.prepare(pool, job)
        squares = np.empty(pool.mask.shape, np.float32)
        job.stage("Training an autoencoder for each fold", self.folds)
        for split in cross_splits(pool, self.folds, self.seed):
            model.fit_prepared(replace(prepared, split=split), quiet)
            unseen = prepared.deviations.take(split.test)
            squares[split.test] = model.squares(unseen, model.encode(unseen, quiet), quiet)
            job.advance()
        return squares, pool.mask
