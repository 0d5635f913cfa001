"""A feed-forward network trained from random weights."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.jobs.job import Job
from decoygui.scoring.classifiers import network
from decoygui.scoring.classifiers.classifier import WindowClassifier
from decoygui.scoring.classifiers.examples import Examples
from decoygui.scoring.classifiers.settings import NetworkSettings


@dataclass
class FeedForward(NetworkSettings, WindowClassifier):
    column = "ffnn"
    origin = "A feed-forward network's probability that the model is near-native."

    def _learn(self, examples: Examples, sample: Floats, job: Job) -> None:
        sizes = [sample.shape[1], *self.layers, 2]
        layers = network.random_layers(sizes, np.random.default_rng(self.seed))
        self._keep(self._trained(layers, examples, "Training the network", job))

    def _trained(
        self, layers: network.Layers, examples: Examples, stage: str, job: Job
    ) -> network.Layers:
        cost = partial(network.classifier_cost, examples=examples, decay=self.classifier_decay)
        return network.minimise(cost, layers, self.iterations, stage, job)

    def _keep(self, layers: network.Layers) -> None:
        self.weights_ = network.flattened(layers)
        self.shapes_ = [list(layer.shape) for layer in layers]

    def _log_odds(self, inputs: Floats, counts: Ints) -> Floats:
        layers = network.layers_of(self.weights_, self.shapes_)
        return network.log_odds(network.forward(layers, inputs)[-1], counts)
