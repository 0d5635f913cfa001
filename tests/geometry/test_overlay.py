import numpy as np
from scipy.spatial.distance import cdist

from decoygui.geometry.overlay import distance_map, overlay
from tests.ubiquitin import ubiquitin, ubiquitin_pool

WHOLE = np.ones(76, bool)


def test_a_stray_tail_does_not_pull_the_core_out_of_register():
    ca = ubiquitin_pool(1).ca.copy()
    ca[:, 60:] += 25
    moved = overlay(ca, WHOLE[None], ubiquitin(), WHOLE)
    np.testing.assert_allclose(moved[0, :60], ubiquitin()[:60], atol=1e-3)


def test_a_model_with_nothing_in_common_stays_where_it_is():
    ca, first = ubiquitin_pool(1).ca, np.arange(76) < 30
    np.testing.assert_allclose(overlay(ca, first[None], ubiquitin(), ~first), ca, atol=1e-4)


def test_the_distance_map_agrees_with_scipy_and_is_empty_at_gaps():
    expected = cdist(ubiquitin(), ubiquitin())
    expected[5] = expected[:, 5] = np.nan
    np.testing.assert_allclose(distance_map(ubiquitin(), np.arange(76) != 5), expected, atol=1e-4)
