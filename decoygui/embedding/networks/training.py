"""One training, epoch by epoch."""

import time
from dataclasses import replace

import numpy as np
import tensorflow as tf

from decoygui.arrays import Floats
from decoygui.embedding.batches import Feed
from decoygui.embedding.examples import Examples
from decoygui.embedding.history import Diverged, Epoch
from decoygui.embedding.lesson import Learned, Lesson
from decoygui.embedding.networks.inference import BLOCK, decode, encode
from decoygui.embedding.networks.steps import BETA_1, BETA_2, State, Terms, compiled_steps
from decoygui.embedding.weights import flat
from decoygui.jobs.job import TRAINING, Job

_LONGEST_RUN = 32  # steps between two looks at Stop and Cancel...
_RUN_PRODUCTS = 2_000_000_000  # ...or fewer, to keep weights times decoys under this
_LANDMARKS = 2048
_REDRAW_SECONDS = 0.3
_DIVERGED = 10  # times the error of the untrained network
_NEGLIGIBLE = 1e-3  # square angstroms; in a pool of near copies any error is many times the first
_ORTHOGONALITY = 1.0  # the penalty's weight, against the targets' mean square


def train(lesson: Lesson, job: Job) -> tuple[Learned, list[Epoch]]:
    recipe, trainer, reporter = lesson.recipe, _Trainer(lesson), _Reporter(lesson, job)
    job.stage(TRAINING, recipe.epochs)
    kept, kept_at = trainer.learned(), 0
    untrained = lowest = _mse(kept, lesson.validation)
    for number in range(1, recipe.epochs + 1):
        trainer.run_epoch(job)
        is_last = number == recipe.epochs or job.stopping.is_set()
        if not (is_last or recipe.keeps_best or lesson.watched is not None):
            continue
        learned = trainer.learned()
        error = _mse(learned, lesson.validation)
        if not np.isfinite(error):
            break
        if error < lowest or not recipe.keeps_best:
            kept, kept_at, lowest = learned, number, error
        reporter.report(number, learned, error)
        if job.stopping.is_set() or number - kept_at == recipe.patience:
            break
    spread = _spread(lesson) * lesson.features.scale**2
    if not error <= _DIVERGED * max(untrained, spread, _NEGLIGIBLE):
        raise Diverged(
            f"The training diverged: its error was {error:.3g} square angstroms at epoch {number}. "
            f"Set a learning rate below {recipe.learning_rate:g}, or use the tuned recipe as it is."
        )
    return kept, reporter.history


class _Reporter:
    def __init__(self, lesson: Lesson, job: Job) -> None:
        self._lesson, self._job = lesson, job
        self._sample = lesson.train.thinned(BLOCK)
        self._drawn = -np.inf
        self.history: list[Epoch] = []

    def report(self, number: int, learned: Learned, validation_mse: float) -> None:
        lesson = self._lesson
        train_mse = _mse(learned, self._sample)
        epoch = Epoch(number, lesson.recipe.epochs, train_mse, validation_mse, lesson.pca_mse)
        self.history.append(epoch)
        if lesson.watched is not None and time.monotonic() - self._drawn > _REDRAW_SECONDS:
            epoch = replace(epoch, rows=lesson.watched_rows, codes=encode(learned, lesson.watched))
            self._drawn = time.monotonic()
        self._job.publish(epoch)
        self._job.advance()


def _mse(learned: Learned, examples: Examples) -> float:
    with np.errstate(invalid="ignore", over="ignore"):  # divergence is reported by name
        return learned.features.mse(examples, decode(learned, encode(learned, examples)))


def _spread(lesson: Lesson) -> float:
    """The mean square of what the network has to give back."""
    train = lesson.train.thinned(_LANDMARKS)
    return float(np.square(train.inputs if train.targets is None else train.targets).mean())


class _Trainer:
    """The optimiser's state and where it is in its schedule."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        recipe, weights = lesson.recipe, lesson.weights
        affordable = max(1, _RUN_PRODUCTS // (len(weights) * recipe.batch_size))
        self._run = min(_LONGEST_RUN, affordable)
        if recipe.passes == 1:
            self._run = min(self._run, recipe.steps_per_epoch(len(lesson.train)))
        self._feed = Feed(lesson.train, recipe, self._run, np.random.default_rng([lesson.seed, 1]))
        self._steps = compiled_steps(lesson.layout.graph(), lesson.dropout)
        zeros = np.zeros_like(weights)
        self._state = State(*map(tf.constant, (weights, zeros, zeros, weights)))
        self._terms = _terms_of(lesson)
        self._taken = 0

    def run_epoch(self, job: Job) -> None:
        for batches, count in self._feed.epoch():
            self._state = self._steps(
                self._state, batches, self._rates(), np.int32(count), self._terms
            )
            self._taken += count
            job.check()
            if job.stopping.is_set():
                break

    def _rates(self) -> Floats:
        """With Adam's correction for the zeros that its averages start from."""
        steps = self._taken + 1 + np.arange(self._run)
        correction = np.sqrt(1 - BETA_2**steps) / (1 - BETA_1**steps)
        rates: Floats = self._lesson.recipe.rates(steps, len(self._lesson.train)) * correction
        return rates.astype(np.float32)

    def learned(self) -> Learned:
        lesson = self._lesson
        learned = Learned(lesson.layout, lesson.features, self._state.average.numpy(), None)
        if not lesson.refines:
            return learned
        return replace(learned, landmarks=encode(learned, lesson.train.thinned(_LANDMARKS)))


def _terms_of(lesson: Lesson) -> Terms:
    layout, recipe, targets = lesson.layout, lesson.recipe, lesson.train.targets
    if layout.variational:
        # The evidence lower bound, with PCA's error as the variance of the decoder's noise.
        width = layout.sizes[0] if targets is None else targets.shape[1]
        penalty = 2 * lesson.pca_mse / lesson.features.scale**2 / width
    else:
        penalty = _ORTHOGONALITY * _spread(lesson)
    decayed = [name for name in layout.shapes() if name.endswith("kernel") and "bypass" not in name]
    axes = None if targets is None else lesson.features.axes
    return Terms(
        learned=tf.constant(flat(layout, {name: layout.learns(name) for name in layout.shapes()})),
        decays=tf.constant(flat(layout, dict.fromkeys(decayed, recipe.weight_decay))),
        averaging=tf.constant(recipe.averaging, tf.float32),
        penalty=tf.constant(penalty, tf.float32),
        axes=None if axes is None else tf.constant(axes),
    )
