import numpy as np
import pytest

from decoygui.embedding.walks import Line, central_row, hop

GRID = np.array([(x, y) for y in range(11) for x in range(11)], float)


def test_a_hop_follows_the_line_in_its_direction():
    rows = hop(GRID, Line.between((0, 1), (8.1, 8), (2, 2.2)), 4)
    assert GRID[rows].tolist() == [[8, 8], [6, 6], [4, 4], [2, 2]]


def test_a_hop_visits_a_decoy_once():
    rows = hop(GRID, Line.between((0, 1), (0, 3), (2, 3)), 50)
    assert GRID[rows].tolist() == [[0, 3], [1, 3], [2, 3]]


def test_an_axis_spans_the_pool_but_not_its_outliers():
    codes = np.vstack([GRID, [1000, 5]])
    line = Line.along_axis(codes, 0, codes[central_row(codes)])
    assert line.stations(2).tolist() == [[0, 5], [10, 5]]


def test_axes_that_a_line_leaves_open_are_ignored_in_a_hop_and_held_in_decoding():
    codes = np.array([[0, 99, 0], [1, 0, 5], [5, -99, 1]], float)
    line = Line.between((2, 0), (0, 0), (1, 5))
    assert hop(codes, line, 2).tolist() == [0, 2]
    assert line.points(2, np.array([7, 8, 9])) == pytest.approx(np.array([[0, 8, 0], [5, 8, 1]]))
