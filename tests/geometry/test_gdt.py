import numpy as np
import pytest

from benchmarks.tmscore import PROGRAM, run_tmscore, write_trace
from decoygui.geometry.gdt import QUICK, THOROUGH, similarities
from tests.geometry.structures import AWKWARD, posed
from tests.pools import noisy_pool, pool_of, random_chain


def to_first(pool, effort=THOROUGH):
    length = int(pool.mask[0].sum())
    return similarities(pool.ca, pool.mask, pool.ca[:1], pool.mask[:1], length, effort)


def hinged(count, length):
    """Noisy copies of one chain whose last third has swung away."""
    ca = noisy_pool(count, length).ca.copy()
    ca[1:, -length // 3 :] = posed(ca[1:, -length // 3 :])
    return ca


@pytest.mark.skipif(PROGRAM is None, reason="needs TMscore")
@pytest.mark.parametrize("length", [18, 60, 250])
def test_scores_agree_with_the_tmscore_program(length, tmp_path):
    mask = np.random.default_rng(0).random((8, length)) < 0.9
    pool = pool_of(hinged(8, length), mask)
    files = [write_trace(tmp_path / f"{row}.pdb", pool.ca[row], mask[row]) for row in range(8)]
    expected = [run_tmscore(file, files[0]) for file in files]
    found = to_first(pool)
    for name in "gdt_ts", "gdt_ha", "tm_score":
        errors = getattr(found, name)[:, 0] - [each[name] for each in expected]
        assert np.abs(errors).mean() < (0.005 if length > 20 else 0.02)


@pytest.mark.parametrize("shape", AWKWARD)
def test_a_structure_matches_itself_in_any_pose(shape):
    pool = pool_of(posed(np.stack([AWKWARD[shape]] * 10)))
    assert (to_first(pool, QUICK).gdt_ts == 1).all()
    found = to_first(pool)
    assert (found.gdt_ts == 1).all() and (found.gdt_ha == 1).all()
    assert found.tm_score == pytest.approx(1, abs=1e-3)


def test_scores_do_not_depend_on_the_pose():
    ca = hinged(20, 70)
    one, other = to_first(pool_of(ca)), to_first(pool_of(posed(ca, seed=5)))
    assert one.gdt_ts == pytest.approx(other.gdt_ts, abs=0.004)
    assert one.tm_score == pytest.approx(other.tm_score, abs=0.002)


@pytest.mark.parametrize("effort", [THOROUGH, QUICK])
def test_the_search_finds_the_domain_that_stayed_and_names_its_residues(effort):
    ca = np.stack([random_chain(100)] * 2)
    ca[1, 60:] += 200
    found = to_first(pool_of(posed(ca)), effort)
    assert found.gdt_ts[1, 0] == pytest.approx(0.6)
    assert found.first_agreement[1].tolist() == [1] * 60 + [0] * 40


def test_missing_residues_cost_their_share():
    mask = np.array([np.arange(40) < 40, np.arange(40) < 30, np.arange(40) < 0])
    found = to_first(pool_of(posed(np.stack([random_chain(40)] * 3)), mask))
    assert found.gdt_ts[:, 0].tolist() == [1, 0.75, 0]
    assert found.tm_score[:, 0] == pytest.approx([1, 0.75, 0], abs=1e-4)


def test_mirror_image_is_never_near_native():
    found = to_first(pool_of([random_chain(80), -random_chain(80)]))
    assert found.gdt_ts[1, 0] < 0.5 and found.tm_score[1, 0] < 0.5


@pytest.mark.parametrize("length", [49, 100, 333])
def test_sampled_residues_give_the_right_mean_and_every_residue_its_votes(length):
    ca, stays = np.stack([random_chain(length)] * 41), 2 * length // 3
    ca[1:, stays:] += 200
    found = to_first(pool_of(posed(ca)), QUICK.within(work=0, pairs=1))
    assert found.gdt_ts[1:].mean() == pytest.approx(stays / length, abs=0.002)
    assert (found.first_agreement[1:] == (np.arange(length) < stays)).all()
