"""The autoencoder as the rest of the program sees it: settings and plain arrays.

Its Keras work goes through `Job.offload`, so a process that has a worker never imports TensorFlow.
"""

import gc
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from decoygui.arrays import Floats
from decoygui.embedding.embedder import Reconstructor
from decoygui.embedding.examples import Examples, Features
from decoygui.embedding.history import Epoch
from decoygui.embedding.layout import Layout, layout_of
from decoygui.embedding.lesson import Learned, Lesson
from decoygui.embedding.pca import PCA, principal_axes, sample_for_axes
from decoygui.embedding.preparation import Deviations, Prepared, chunk_for
from decoygui.embedding.recipes import recipe_of
from decoygui.embedding.settings import TrainSettings
from decoygui.embedding.split import evenly
from decoygui.embedding.weights import random_weights, start_as_pca
from decoygui.jobs.garbage import collection_paused
from decoygui.jobs.job import Job
from decoygui.jobs.meanwhile import HeldBack
from decoygui.jobs.quiet import Silent

_WATCHED = 1024  # decoys whose codes are published during a training
_VALIDATED = 1024  # at most, in the tuned recipe
_INPUT_LENGTH = 4.0  # root mean square, in the tuned recipe


@dataclass
class Autoencoder(TrainSettings, Reconstructor):
    """After `fit`, `history_` has an `Epoch` for each epoch, and `pca_` is the baseline."""

    fewest_decoys: ClassVar[int] = 10

    def _fit(self, prepared: Prepared, job: Job) -> None:
        job.stage("Finding principal components")
        pca = PCA(self.latent, self.seed).fit_prepared(prepared, job)
        lesson = self._lesson(prepared, pca, job)
        if job.worker is not None:
            job.worker.make_room_for((lesson.layout.graph(), self.dropout, self.batch_size))
        self.learned_, self.history_ = job.offload(_train, lesson)
        self.pca_ = pca

    def _lesson(self, prepared: Prepared, pca: PCA, job: Job) -> Lesson:
        deviations, split, tuned = prepared.deviations, prepared.split, self.recipe == "tuned"
        layout = layout_of(self, len(prepared.frame.residues))
        features = _tuned_features(prepared, pca, layout, job) if tuned else _raw_features(pca)
        validation = deviations.take(
            evenly(split.validation, _VALIDATED) if tuned else split.validation
        )
        watched_rows = evenly(np.arange(len(deviations)), _WATCHED)
        train = features.examples(deviations.take(split.train), pca, job)
        random = np.random.default_rng([self.seed, 0])
        weights = random_weights(layout, train.inputs, random)
        if tuned:
            start_as_pca(layout, weights, random)
        return Lesson(
            layout=layout,
            features=features,
            recipe=recipe_of(self, len(train)),
            weights=weights,
            dropout=self.dropout,
            refines=tuned and self.refine,
            seed=self.seed,
            train=train,
            validation=features.examples(validation, pca, job),
            pca_mse=pca.mse(validation, job),
            watched_rows=watched_rows,
            watched=None
            if isinstance(job, Silent | HeldBack)
            else features.examples(deviations.take(watched_rows), pca, job),
        )

    def encode(self, deviations: Deviations, job: Job) -> Floats:
        codes = np.empty((len(deviations), self.latent), np.float32)
        chunk = chunk_for(deviations.mask.shape[1])
        job.stage("Encoding", len(codes))
        for start in range(0, len(codes), chunk):
            rows = slice(start, start + chunk)
            examples = self.learned_.features.examples(deviations.take(rows), self.pca_, job)
            codes[rows] = job.offload(_encode, self.learned_, examples)
            job.advance(len(examples))
        return codes

    def rebuild(self, codes: Floats, job: Job) -> Floats:
        return self.learned_.features.values(job.offload(_decode, self.learned_, codes))


def _raw_features(pca: PCA) -> Features:
    return Features(np.zeros_like(pca.mean_), 1.0, None)


def _tuned_features(prepared: Prepared, pca: PCA, layout: Layout, job: Job) -> Features:
    """Leading principal components, all on one scale so that errors keep their proportions."""
    values = pca.completed(prepared.deviations.take(sample_for_axes(prepared)), job)
    mean, axes, variances = principal_axes(values, layout.sizes[0])
    return Features(mean, float(np.sqrt(variances.sum())) / _INPUT_LENGTH or 1.0, axes)


def warm_up() -> None:
    """Import Keras ahead of the first training. Give this to `Worker`."""
    with collection_paused():
        import decoygui.embedding.networks.training  # noqa: F401

        gc.freeze()  # or each search for garbage would go through all of TensorFlow


def _train(lesson: Lesson, job: Job) -> tuple[Learned, list[Epoch]]:
    from decoygui.embedding.networks.training import train

    return train(lesson, job)


def _encode(learned: Learned, examples: Examples, job: Job) -> Floats:
    from decoygui.embedding.networks.inference import encode

    return encode(learned, examples)


def _decode(learned: Learned, codes: Floats, job: Job) -> Floats:
    from decoygui.embedding.networks.inference import decode

    return decode(learned, codes)
