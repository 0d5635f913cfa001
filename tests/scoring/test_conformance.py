"""What every ranking method must do."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone

import decoygui
from decoygui.columns import Column, Role
from decoygui.io.loading import read_structure
from decoygui.io.pdb_writing import write_pdb
from decoygui.jobs.job import Cancelled, Job
from decoygui.problems import Problem
from decoygui.scoring.methods import METHODS, scorer_for


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    """Ubiquitin with all its atoms, ever more bent, and its native. The last lacks a tail."""
    folder, random = tmp_path_factory.mktemp("decoys"), np.random.default_rng(0)
    residues, atoms = read_structure(decoygui.EXAMPLE_NATIVE)
    steps = random.normal(size=(30, len(residues), 1, 3))
    models = atoms + steps.cumsum(axis=1) * np.linspace(0.02, 0.4, 30)[:, None, None, None]
    models[-1, 65:] = np.nan
    write_pdb(folder / "decoys.pdb", residues, models)
    return decoygui.load(folder, native=decoygui.EXAMPLE_NATIVE)


@pytest.fixture(scope="module", params=METHODS)
def scorer(request):
    return scorer_for(request.param)


@pytest.fixture(scope="module")
def scores(scorer, pool):
    return scorer.predict(pool)


def test_every_model_gets_a_score_and_any_flag_is_yes_or_no(scores, pool):
    assert scores.score.shape == (len(pool),)
    assert np.isfinite(scores.score).all()
    assert np.ptp(scores.score) > 0
    assert scores.near_native is None or set(scores.near_native) <= {0, 1}


def test_its_columns_fit_the_pool_and_say_what_they_are(scores, pool):
    assert scores.columns
    for column in scores.columns:
        assert column.values.shape in (pool.mask.shape[:1], pool.mask.shape)
        assert column.role != Role.LABEL
        assert column.origin


def test_labels_and_native_change_no_score_and_the_pool_is_not_written_to(scorer, scores, pool):
    ca, mask = pool.ca.copy(), pool.mask.copy()
    altered = replace(pool, ca=ca, mask=mask, native=None).with_columns(
        *(Column(name, pool[name][::-1], Role.LABEL) for name in ("gdt_ts", "rmsd", "lddt"))
    )
    np.testing.assert_allclose(scorer.predict(altered).score, scores.score, rtol=1e-5)
    np.testing.assert_array_equal(ca, pool.ca)
    np.testing.assert_array_equal(mask, pool.mask)


def test_one_model_is_scored_or_refused_with_a_reason(scorer, pool):
    try:
        assert scorer.predict(pool.take(np.array([0]))).score.shape == (1,)
    except Problem as problem:
        assert type(problem) is not Problem


def test_it_can_be_cancelled(scorer, pool):
    job = Job()
    job.cancelled.set()
    with pytest.raises(Cancelled):
        scorer.predict(pool, job)


def test_scikit_learn_can_clone_it(scorer):
    assert clone(scorer).get_params() == scorer.get_params()
