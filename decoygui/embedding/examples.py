"""Decoys as a network sees them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.embedding.pca import PCA
from decoygui.embedding.preparation import Deviations, chunk_for
from decoygui.embedding.split import evenly
from decoygui.jobs.job import Job


@dataclass(frozen=True, eq=False)
class Examples:
    inputs: Floats  # (decoys, the network's inputs)
    # Only where residues are missing, each (decoys, 3 * residues): the inputs are then partly
    # guessed, so errors are taken on the scaled coordinates that are present.
    targets: Floats | None
    present: Bools | None
    lost: Floats  # (decoys,) the scaled squares that lie beyond the inputs' axes

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, rows: Ints | slice) -> Self:
        if self.targets is None or self.present is None:
            return type(self)(self.inputs[rows], None, None, self.lost[rows])
        return type(self)(
            self.inputs[rows], self.targets[rows], self.present[rows], self.lost[rows]
        )

    def thinned(self, most: int) -> Self:
        return self.take(evenly(np.arange(len(self)), most))


@dataclass(frozen=True, eq=False)
class Features:
    """From deviations to a network's inputs, and back from its outputs."""

    mean: Floats  # (3 * residues,) angstroms
    scale: float  # angstroms
    axes: Floats | None  # (inputs, 3 * residues); None where the inputs are the coordinates

    def examples(self, deviations: Deviations, pca: PCA, job: Job) -> Examples:
        """`pca` fills the gaps, because a network needs every input."""
        count, whole = len(deviations), deviations.mask.all()
        inputs = np.empty((count, len(self.mean if self.axes is None else self.axes)), np.float32)
        lost = np.zeros(count, np.float32)
        chunk = chunk_for(deviations.mask.shape[1])
        for start in range(0, count, chunk):
            job.check()
            rows = slice(start, start + chunk)
            scaled = self._scaled(pca.completed(deviations.take(rows), job))
            inputs[rows] = scaled if self.axes is None else scaled @ self.axes.T
            if whole and self.axes is not None:
                lost[rows] = np.maximum(_row_squares(scaled) - _row_squares(inputs[rows]), 0)
        if whole:
            return Examples(inputs, None, None, lost)
        present = deviations.present
        return Examples(
            inputs, np.where(present, self._scaled(deviations.values), 0), present, lost
        )

    def values(self, outputs: Floats) -> Floats:
        """(points, 3 * residues) deviations."""
        return self._widened(outputs) * self.scale + self.mean

    def mse(self, examples: Examples, outputs: Floats) -> float:
        """The error per coordinate that is present, in square angstroms."""
        if examples.targets is None or examples.present is None:
            gaps, count = outputs - examples.inputs, len(examples) * len(self.mean)
        else:
            gaps = (self._widened(outputs) - examples.targets) * examples.present
            count = int(examples.present.sum())
        squares = _row_squares(gaps) + examples.lost
        return float(squares.sum(dtype=np.float64)) / count * self.scale**2

    def _scaled(self, values: Floats) -> Floats:
        return (values - self.mean) / self.scale

    def _widened(self, outputs: Floats) -> Floats:
        return outputs if self.axes is None else outputs @ self.axes


def _row_squares(values: Floats) -> Floats:
    squares: Floats = np.einsum("dv,dv->d", values, values)
    return squares
