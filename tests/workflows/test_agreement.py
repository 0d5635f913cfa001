import numpy as np
import pytest
from scipy.stats import pearsonr, spearmanr

from decoygui.columns import Better, Column, Role
from decoygui.workflows.agreement import agreements
from tests.pools import noisy_pool


def test_an_energy_that_falls_with_rmsd_agrees_with_it():
    rmsd = np.array([1.0, 2, 3, 5, 8, 0.5])
    energy = np.array([-8.0, -9, -4, -4, 30, np.nan])
    pool = noisy_pool(6).with_columns(
        Column("rmsd", rmsd, Role.LABEL, Better.LOWER),
        Column("gdt_ts", 1 / rmsd, Role.LABEL, Better.HIGHER),
        Column("energy", energy, Role.SCORE, Better.LOWER),
        Column("constant", np.ones(6), Role.SCORE),
    )
    (found,) = agreements(pool, "rmsd")
    assert (found.score, found.models, found.loss) == ("energy", 5, 1.0)
    assert found.pearson == pytest.approx(pearsonr(energy[:5], rmsd[:5]).statistic)
    assert found.spearman == pytest.approx(spearmanr(energy[:5], rmsd[:5]).statistic)
