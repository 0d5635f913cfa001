"""Principal components, the linear baseline, for pools with missing residues too."""

from dataclasses import dataclass, replace

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.embedding.embedder import Reconstructor
from decoygui.embedding.preparation import Deviations, Prepared, chunk_for
from decoygui.embedding.split import evenly
from decoygui.jobs.job import Job
from decoygui.pool import Pool

_MOST_VALUES = 12_000_000  # a sample of this size settles the axes, and keeps Cancel prompt
_LARGEST_EXACT = 800  # decoys or coordinates, whichever are fewer
_FEWEST_TO_HALVE = 10  # distinct decoys
_ROUNDS = 8  # of filling in what is missing and finding the axes again
_RIDGE = 0.05  # keeps a partial decoy's code near zero along axes that its residues hardly show


@dataclass
class PCA(Reconstructor):
    """Fitted on the same training decoys as an autoencoder with the same seed."""

    def prepare(self, pool: Pool, job: Job) -> Prepared:
        """Half of a handful would map the others badly, or span no second axis."""
        prepared = super().prepare(pool, job)
        if len(pool.distinct) >= _FEWEST_TO_HALVE:
            return prepared
        return replace(prepared, split=replace(prepared.split, train=pool.distinct))

    def _fit(self, prepared: Prepared, job: Job) -> None:
        train = prepared.deviations.take(sample_for_axes(prepared))
        present = train.present
        means = train.values.sum(axis=0, dtype=np.float64, where=present) / np.maximum(
            present.sum(axis=0), 1
        )
        self._find_axes(np.where(present, train.values, means.astype(np.float32)))
        # Expectation maximisation: at its fixed point the filled values add nothing to the error.
        for _ in range(0 if train.mask.all() else _ROUNDS):
            self._find_axes(self.completed(train, job))

    def _find_axes(self, values: Floats) -> None:
        self.mean_, self.components_, self.variances_ = principal_axes(values, self.latent)

    def encode(self, deviations: Deviations, job: Job) -> Floats:
        codes = np.empty((len(deviations), self.latent), np.float32)
        chunk = chunk_for(deviations.mask.shape[1] + self.latent**2 // 16)
        for start in range(0, len(codes), chunk):
            job.check()
            rows = slice(start, start + chunk)
            codes[rows] = self._nearest_codes(deviations.take(rows))
        return codes

    def _nearest_codes(self, deviations: Deviations) -> Floats:
        """Least squares over the residues that each decoy has."""
        centred = deviations.values - self.mean_
        partial = np.flatnonzero(~deviations.mask.all(axis=1))
        centred[partial] *= deviations.take(partial).present
        codes: Floats = centred @ self.components_.T
        if len(partial):
            masks, kinds = np.unique(deviations.mask[partial], axis=0, return_inverse=True)
            seen = self.components_.astype(np.float64)
            variances = np.maximum(self.variances_, 1e-12)
            prior = _RIDGE * variances[self.variances_ > 0].min(initial=np.inf) / variances
            for kind, mask in enumerate(masks):
                axes, rows = seen[:, np.repeat(mask, 3)], partial[kinds == kind]
                ridge = np.diag(np.minimum(prior, 1) * (1 - mask.mean()))
                codes[rows] = np.linalg.solve(axes @ axes.T + ridge, codes[rows].T).T
        return codes

    def rebuild(self, codes: Floats, job: Job) -> Floats:
        values: Floats = codes @ self.components_ + self.mean_
        return values

    def completed(self, deviations: Deviations, job: Job) -> Floats:
        """The values, with the reconstruction in place of what is missing."""
        if deviations.mask.all():
            return deviations.values
        rebuilt = self.rebuild(self.encode(deviations, job), job)
        return np.where(deviations.present, deviations.values, rebuilt)


def sample_for_axes(prepared: Prepared) -> Ints:
    """The training rows, or evenly spaced ones where there are more than the axes need."""
    return evenly(prepared.split.train, _MOST_VALUES // prepared.deviations.values.shape[1])


def principal_axes(values: Floats, count: int) -> tuple[Floats, Floats, Floats]:
    """The mean, (count, values) unit axes, and the variance along each.

    Axes beyond those that the decoys span are zero.
    """
    mean = values.mean(axis=0, dtype=np.float64).astype(np.float32)
    axes, variances = np.zeros((count, values.shape[1]), np.float32), np.zeros(count, np.float32)
    spanned = min(count, len(values) - 1, values.shape[1])
    sizes, axes[:spanned] = _leading_vectors(values - mean, spanned)
    variances[:spanned] = np.square(sizes) / (len(values) - 1)
    largest = np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1)
    return mean, axes * np.sign(largest), variances  # a solver's own signs are arbitrary


def _leading_vectors(centred: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest singular values, and their right vectors.

    Most pools take less time to solve exactly than scikit-learn takes to import.
    """
    if min(centred.shape) > _LARGEST_EXACT:
        from sklearn.utils.extmath import randomized_svd

        _, sizes, vectors = randomized_svd(centred, count, random_state=0)
        return sizes, vectors
    is_tall = len(centred) >= centred.shape[1]
    products = centred.T @ centred if is_tall else centred @ centred.T
    squares, vectors = np.linalg.eigh(products.astype(np.float64))
    vectors = vectors[:, ::-1][:, :count]
    if not is_tall:
        vectors = np.linalg.qr(centred.T @ vectors).Q
    return np.sqrt(np.maximum(squares[::-1][:count], 0)), vectors.T
