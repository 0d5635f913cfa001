"""What a training reports as it goes."""

from dataclasses import dataclass

from decoygui.arrays import Floats, Ints
from decoygui.problems import Problem


class Diverged(Problem):
    pass


@dataclass(frozen=True, eq=False)
class Epoch:
    """Errors are means per coordinate, in square angstroms."""

    number: int  # from 1
    total: int  # the most there will be
    train_mse: float
    validation_mse: float
    pca_mse: float  # on the validation decoys, with as many axes
    rows: Ints | None = None  # now and then, a sample of the pool's rows, the same each time...
    codes: Floats | None = None  # ...and where they lie now, (rows, latent)
