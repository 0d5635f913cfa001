import numpy as np
import pytest

from decoygui.columns import Better, Column, Role
from decoygui.pool import NoSuchColumn
from decoygui.workflows.rank import rank
from decoygui.workflows.rank_many import analyse_all
from tests.pools import noisy_pool


def with_column(pool, name, role=Role.SCORE):
    return pool.with_columns(Column(name, np.array([3.0, 1, 2]), role, Better.LOWER))


def test_a_column_is_found_by_its_ending_if_only_one_score_has_it():
    pool = with_column(with_column(noisy_pool(3), "modeller_dope"), "true_dope", Role.LABEL)
    assert rank(pool, "column:DOPE")["rank"].tolist() == [3, 1, 2]
    with pytest.raises(NoSuchColumn):
        rank(with_column(pool, "own_dope"), "column:dope")


def test_a_design_that_lacks_the_column_does_not_stop_the_run():
    pools = [with_column(noisy_pool(3), "energy"), noisy_pool(1)]
    scored, lacking = analyse_all(pools, "column:energy")
    assert scored["rank"].tolist() == [3, 1, 2] and np.isnan(lacking["score"]).all()
    with pytest.raises(NoSuchColumn):
        analyse_all(pools, "column:iptm")
