import numpy as np
import pytest
from scipy.spatial.distance import pdist

from decoygui.scoring.classifiers import windows
from decoygui.scoring.classifiers.handedness import handedness
from decoygui.scoring.classifiers.settings import WindowSettings
from tests.pools import pool_of, random_chain
from tests.ubiquitin import in_two_chains, ubiquitin


def windows_of(pool, most=None, **settings):
    return windows.windows_of(pool.residues, pool.ca, pool.mask, WindowSettings(**settings), most)


def slow_window(ca, present, chains, places):
    distances = list(pdist(ca[places]))
    for i in places:
        partners = [
            np.linalg.norm(ca[i] - ca[j])
            for j in np.flatnonzero(present)
            if abs(i - j) >= 3 or chains[i] != chains[j]
        ]
        distances += list(np.sort([*partners, *[30] * 64]).clip(0, 30)[windows.PARTNER_RANKS])
    return 1 / (1 + (np.array(distances) / 8) ** 2)


@pytest.mark.parametrize("entries", [200, 2**19])
def test_windows_cover_each_chain_and_step_over_gaps(monkeypatch, entries):
    monkeypatch.setattr(windows, "ENTRIES_AT_ONCE", entries)
    mask = np.ones((2, 76), bool)
    mask[1, 10:13] = False
    pool = in_two_chains(pool_of([ubiquitin(), ubiquitin() + 900], mask), 40)
    expected = [
        slow_window(ca.astype(float), present, pool.residues.chains, np.arange(start, start + 8))
        for ca, present in zip(pool.ca, mask, strict=True)
        for start in [*range(33), *range(40, 69)]
        if present[start : start + 8].all()
    ]
    found, counts = windows_of(pool)
    assert counts.tolist() == [62, 52]
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_papers_window_is_the_middle_93_residues_that_a_model_has():
    chain, mask = random_chain(113), np.ones((2, 113), bool)
    mask[1, :10] = False
    found, counts = windows_of(pool_of([chain, chain], mask), mode="middle")
    assert counts.tolist() == [1, 1]
    np.testing.assert_allclose(found, [pdist(chain[10:103]), pdist(chain[15:108])], atol=1e-4)


@pytest.mark.parametrize("mode", ["chain", "middle"])
def test_a_short_chain_gives_one_window_with_blanks(mode):
    found, counts = windows_of(pool_of([random_chain(6)]), mode=mode, window=10)
    assert counts.tolist() == [1]
    assert np.isfinite(found[0, :45]).sum() == 15


def test_sampled_windows_are_spread_along_the_chain():
    pool = pool_of([random_chain(107)])
    np.testing.assert_array_equal(windows_of(pool, most=10)[0], windows_of(pool)[0][9::10])


def test_handedness_is_that_of_a_right_handed_helix_and_changes_sign_in_a_mirror():
    turn = np.radians(100) * np.arange(12)
    helix = np.column_stack([2.3 * np.cos(turn), 2.3 * np.sin(turn), 1.5 * np.arange(12)])
    pool = pool_of([helix, -helix])
    expected = np.sin(np.radians(2 * 50))
    assert handedness(pool.residues, pool.ca, pool.mask) == pytest.approx(
        [expected, -expected], abs=0.01
    )
