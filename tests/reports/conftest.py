import numpy as np
import pytest

from decoygui.columns import Better, Column, Role
from decoygui.workflows.rank import rank


@pytest.fixture(scope="session")
def by_energy():
    """``by_energy(pool)`` ranks the last row first, and compiles nothing."""

    def by_energy(pool):
        energy = Column("energy", -np.arange(len(pool), dtype=float), Role.SCORE, Better.LOWER)
        return rank(pool.with_columns(energy), "column:energy")

    return by_energy
