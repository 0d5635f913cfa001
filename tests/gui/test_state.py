import numpy as np

from decoygui.columns import Column, Role
from decoygui.gui.open_pool import Flag, Result
from tests.pools import noisy_pool


def test_the_current_row_is_the_best_of_the_selection(bench, open_pool):
    ranks = Column("rank", np.array([4, 3, 1, 2]), Role.SCORE)
    open_pool(bench, noisy_pool(4).with_columns(ranks))
    bench.state.select([0, 1, 3])
    assert bench.state.row == 3
    assert bench.state.top_rows(9).tolist() == [2, 3, 1, 0]


def test_marks_and_their_undo_follow_models_when_rows_change(bench, open_pool):
    state, pool = bench.state, noisy_pool(5)
    entry = open_pool(bench, pool)
    state.replace_pool(entry, pool, Result.RANKING)
    state.flag({entry: np.array([0, 3])}, Flag.FLAGGED)
    state.write_note({entry: np.array([3])}, "compact")
    state.select([3])
    state.replace_pool(entry, pool.take(np.array([3, 1, 2])))
    assert entry.flags.tolist() == [1, 0, 0]
    assert entry.notes.tolist() == ["compact", "", ""]
    assert (state.row, list(entry.outdated)) == (0, [Result.RANKING])
    assert entry.unexported_marks.any()
    state.undo.setIndex(0)
    assert not entry.unexported_marks.any()
