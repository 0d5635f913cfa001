"""A support vector machine with a Gaussian kernel, tuned on held-out training targets.

The kernel between two models is the mean of that between their windows. It is worked out through
a sample of landmark windows (Nystroem's method), which keeps scoring quick.
"""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.jobs.job import Job
from decoygui.scoring.classifiers.classifier import WindowClassifier
from decoygui.scoring.classifiers.examples import Examples
from decoygui.scoring.classifiers.network import model_means
from decoygui.scoring.classifiers.settings import SvmSettings
from decoygui.scoring.learner import FitStep
from decoygui.scoring.proteins import folds_of

LANDMARKS = 800
# The first of each wins a tie, as when there are too few targets to hold any out.
GAMMAS = (0.5, 0.125, 2.0)
PENALTIES = (10.0, 1.0, 100.0, 1000.0)
TUNING_FOLDS = 3


@dataclass
class Svm(SvmSettings, WindowClassifier):
    column = "svm"
    origin = "An SVM's margin, squashed to run from 0 to 1. From 0.5 on it means near-native."

    def _learn(self, examples: Examples, sample: Floats, job: Job) -> None:
        self.landmarks_ = sample[:LANDMARKS]
        gammas = GAMMAS if self.gamma is None else [self.gamma]
        penalties = PENALTIES if self.penalty is None else [self.penalty]
        stage, errors = "Tuning the SVM", list[float]()
        job.stage(stage, len(gammas) * len(penalties))
        for gamma in gammas:
            values, vectors = np.linalg.eigh(self._kernel(self.landmarks_, gamma).astype(float))
            kept = values > 1e-5 * values[-1]
            whitening = vectors[:, kept] / np.sqrt(values[kept])
            features = (
                model_means(self._kernel(examples.inputs, gamma), examples.counts) @ whitening
            )
            gram = features @ features.T
            for penalty in penalties:
                error = self._held_out_error(gram, examples, penalty)
                if error < min(errors, default=np.inf):
                    dual, self.bias_ = _solve(gram, examples, np.ones(len(gram), bool), penalty)
                    self.coefficients_ = whitening @ (dual @ features)
                    self.gamma_, self.penalty_ = gamma, penalty
                errors.append(error)
                job.publish(FitStep(stage, len(errors), min(errors)))
                job.advance()
                if job.stopping.is_set():
                    return

    def _held_out_error(self, gram: Floats, examples: Examples, penalty: float) -> float:
        folds = folds_of(examples.proteins, TUNING_FOLDS, self.seed)
        error = 0.0
        for held in (folds == fold for fold in np.unique(folds)):
            if len(np.unique(examples.good[~held])) == 2:
                dual, bias = _solve(gram, examples, ~held, penalty)
                wrong = (gram[held] @ dual + bias >= 0) != examples.good[held]
                error += float(examples.weights[held] @ wrong)
        return error

    def _kernel(self, inputs: Floats, gamma: float) -> Floats:
        """(windows, landmarks). The inputs' total variance is their number of components."""
        exponents = inputs @ (2 * self.landmarks_.T)
        exponents -= np.vecdot(inputs, inputs)[:, None]
        exponents -= np.vecdot(self.landmarks_, self.landmarks_)
        exponents *= gamma / inputs.shape[1]
        return np.exp(exponents.clip(-60, 0, out=exponents), out=exponents)

    def _log_odds(self, inputs: Floats, counts: Ints) -> Floats:
        means = model_means(self._kernel(inputs, self.gamma_), counts)
        margins: Floats = means @ self.coefficients_ + self.bias_
        return margins


def _solve(gram: Floats, examples: Examples, used: Bools, penalty: float) -> tuple[Floats, float]:
    """Each model's dual coefficient, which is zero unless it was used, and the bias."""
    from sklearn.svm import SVC

    machine = SVC(C=penalty, kernel="precomputed")
    machine.fit(gram[used][:, used], examples.good[used], examples.weights[used] * len(used))
    dual = np.zeros(len(gram))
    dual[np.flatnonzero(used)[machine.support_]] = machine.dual_coef_[0]
    return dual, float(machine.intercept_[0])
