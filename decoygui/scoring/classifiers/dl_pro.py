"""DL-Pro: the feed-forward network, started from sparse autoencoders that have seen natives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from decoygui.amino_acids import CA
from decoygui.arrays import Floats
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.scoring.classifiers import network
from decoygui.scoring.classifiers.examples import Examples, windows_a_model
from decoygui.scoring.classifiers.ffnn import FeedForward
from decoygui.scoring.classifiers.settings import DLProSettings
from decoygui.scoring.classifiers.windows import windows_of
from decoygui.scoring.fitted import open_scorer
from decoygui.scoring.learner import Learner

SHIPPED = Path(__file__).parents[2] / "resources" / "dl_pro.scorer"
_UNLABELLED_A_POOL = 20  # an ensemble of one protein has little more to teach


def shipped_dl_pro() -> Learner:
    return open_scorer(SHIPPED)


@dataclass
class DLPro(DLProSettings, FeedForward):
    """It pretrains on the labelled models, the pools' natives, and any pools without labels."""

    column = "dl_pro"
    origin = "DL-Pro's probability that the model is near-native rather than clearly wrong."
    pretrains = True

    def _unlabelled_windows(self, pools: Sequence[Pool], job: Job) -> list[Floats]:
        structures = [
            (pool.residues, pool.ca[:_UNLABELLED_A_POOL], pool.mask[:_UNLABELLED_A_POOL])
            for pool in pools
            if self.label not in pool.columns
        ]
        for native in (pool.native for pool in pools if pool.native is not None):
            ca = native.atoms[None, :, CA]
            structures.append((native.residues, np.nan_to_num(ca), ~np.isnan(ca[..., 0])))
        job.stage("Measuring natives", len(structures))
        windows = []
        for structure in structures:
            windows.append(windows_of(*structure, self, windows_a_model(self))[0])
            job.advance()
        return windows

    def _learn(self, examples: Examples, sample: Floats, job: Job) -> None:
        random = np.random.default_rng(self.seed)
        encoders: list[Floats] = []
        for number, width in enumerate(self.layers, 1):
            inputs = network.forward(encoders, sample, linear_top=False)[-1]
            cost = partial(
                network.autoencoder_cost,
                inputs=inputs,
                sparsity=self.sparsity,
                sparsity_weight=self.sparsity_weight,
                decay=self.weight_decay,
            )
            start = network.random_layers([inputs.shape[1], width, inputs.shape[1]], random)
            stage = f"Pretraining autoencoder {number}"
            encoders.append(network.minimise(cost, start, self.iterations, stage, job)[0])

        codes = network.forward(encoders, examples.inputs, linear_top=False)[-1]
        means = network.model_means(codes, examples.counts)
        encoded = replace(examples, inputs=means, counts=np.ones_like(examples.counts))
        blank = np.zeros((self.layers[-1] + 1, 2), np.float32)
        softmax = self._trained([blank], encoded, "Training the softmax", job)
        self._keep(self._trained([*encoders, *softmax], examples, "Fine-tuning", job))
