import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decoygui.scoring.classifiers.dl_pro import DLPro, shipped_dl_pro
from decoygui.scoring.proteins import is_among
from decoygui.workflows.targets import load_targets
from tests.pools import pool_of, random_chain
from tests.ubiquitin import ubiquitin

SHIPPED = shipped_dl_pro()


def test_it_was_trained_with_the_default_settings():
    assert SHIPPED.get_params() == DLPro().get_params()


def test_mirror_image_is_never_near_native():
    scores = SHIPPED.predict(pool_of([ubiquitin(), ubiquitin() * [1, 1, -1]]))
    assert scores.near_native.tolist() == [1, 0]
    assert scores.score[1] == 0
    assert (scores.columns[1].values != "").tolist() == [False, True]


@settings(max_examples=25)
@given(st.integers(1, 76), st.floats(0, 0.9), st.integers(0, 1000))
def test_any_piece_gets_a_probability_or_a_reason_and_not_with_its_mirror(length, missing, seed):
    piece = ubiquitin()[:length]
    mask = np.tile(np.random.default_rng(seed).random(length) >= missing, (2, 1))
    scores = SHIPPED.predict(pool_of([piece, -piece], mask))
    assert np.nansum(scores.near_native) <= 1
    reasons = scores.columns[1].values
    assert ((reasons != "") | ((scores.score > 0) & (scores.score <= 1))).all()


def test_a_perfect_half_is_not_near_native_but_a_missing_tail_does_no_harm():
    mask = np.arange(76) < np.array([[76], [71], [50]])
    assert SHIPPED.predict(pool_of([ubiquitin()] * 3, mask)).near_native.tolist() == [1, 1, 0]


def test_a_long_random_coil_is_not_near_native():
    assert SHIPPED.predict(pool_of([random_chain(3000), -random_chain(3000)])).score.max() < 0.5


def test_scoring_imports_no_training_library():
    code = (
        "import sys; from decoygui.scoring.methods import scorer_for;"
        "from tests.ubiquitin import ubiquitin_pool;"
        "pool = ubiquitin_pool(); known = {*sys.modules};"
        "scorer_for('dl-pro').predict(pool);"
        "print({'keras', 'tensorflow', 'sklearn', 'scipy.optimize'} & {*sys.modules} - known)"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert printed.stdout.strip() == "set()", printed.stderr


@pytest.mark.parametrize("target", ["membrane-hires/brd7", "rosetta/2lzmA"])
def test_it_has_not_seen_the_test_proteins_that_are_in_the_native_libraries(real_data, target):
    (pool,) = load_targets(real_data / "pools" / "test" / target).pools
    assert not is_among([pool.residues.sequence], SHIPPED.trained_on_).any()
