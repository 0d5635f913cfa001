"""t-SNE, run in steps so that it can report progress and be stopped."""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats
from decoygui.embedding.landmarks import LandmarkMap
from decoygui.embedding.map_settings import TSNE_INPUTS, TSNE_LANDMARKS, TSNESettings
from decoygui.embedding.pca import principal_axes
from decoygui.jobs.job import Job
from decoygui.settings import BadSetting

_PHASES = ((150, 12.0), (350, 1.0))  # iterations, and how much attraction is exaggerated
_STEP_WORK = 25_000  # landmarks times iterations between two looks at Cancel
_PLACING_NEIGHBOURS, _PLACING_ROUNDS = 10, 8


@dataclass
class TSNE(TSNESettings, LandmarkMap):
    """Only nearness means anything in it: its axes and long distances do not."""

    title = "t-SNE"
    inputs = TSNE_INPUTS
    default_landmarks = TSNE_LANDMARKS

    def check(self) -> None:
        super().check()
        if self.latent > 2:
            raise BadSetting(f"A t-SNE map has 1 or 2 axes, and latent is {self.latent}.")

    def _lay_out(self, job: Job) -> None:
        from openTSNE import TSNEEmbedding
        from openTSNE.affinity import PerplexityBasedNN
        from openTSNE.nearest_neighbors import PrecomputedNeighbors

        size = len(self.landmarks_)
        distances, nearest = self._links(int(3 * self.perplexity), job)
        affinities = PerplexityBasedNN(
            perplexity=min(self.perplexity, nearest.shape[1] / 3),
            knn_index=PrecomputedNeighbors(nearest, distances),
        )
        # One thread: OpenMP's threads wait for each other, and all but stop on a busy machine.
        layout = TSNEEmbedding(self._start(), affinities, n_jobs=1)
        step = max(1, min(10, _STEP_WORK // size))
        job.stage("Laying out the t-SNE map", sum(count for count, _ in _PHASES))
        for count, exaggeration in _PHASES:
            for done in range(0, count, step):
                iterations = min(step, count - done)
                layout.optimize(iterations, inplace=True, exaggeration=exaggeration, momentum=0.8)
                job.advance(iterations)
        self.places_ = np.array(layout)

    def _start(self) -> Floats:
        """A shrunken PCA, which keeps the basins in their overall order. Noise parts copies."""
        mean, axes, variances = principal_axes(self.landmarks_, self.latent)
        start = (self.landmarks_ - mean) @ axes.T / np.sqrt(max(variances[0], 1e-12))
        noise = np.random.default_rng(self.seed).normal(scale=0.01, size=start.shape)
        shrunken: Floats = 1e-4 * (start + noise)
        return shrunken

    def _place(self, inputs: Floats) -> Floats:
        """Where t-SNE's attraction to the nearest landmarks balances.

        The pull fades with distance, so a decoy between two islands joins one and does not land in
        the sea. A landmark stays in its own place.
        """
        distances, nearest = self._nearest(inputs, _PLACING_NEIGHBOURS)
        affinities = (distances + 1e-6) ** -4
        around = self.places_[nearest]
        codes: Floats = around[:, 0]
        for _ in range(_PLACING_ROUNDS):
            pulls = affinities / (1 + ((around - codes[:, None]) ** 2).sum(axis=2))
            codes = np.einsum("dn,dnx->dx", pulls, around) / pulls.sum(axis=1, keepdims=True)
        return codes
