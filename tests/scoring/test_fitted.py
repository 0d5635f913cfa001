from dataclasses import replace

import numpy as np
import pytest

from decoygui.io.saved import BadSavedFile, read_saved, write_saved
from decoygui.scoring.fitted import open_scorer, save_scorer
from decoygui.scoring.learner import NotFitted
from decoygui.scoring.methods import UnknownMethod, scorer_for
from decoygui.scoring.trainable import learner_for
from tests.labelled import labelled_pool, labelled_pools

POOLS = labelled_pools(3)


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("dl-pro", {"layers": (5, 3), "iterations": 3, "mode": "middle", "window": 20}),
        ("ffnn", {"layers": (5,), "iterations": 3, "good": 0.8}),
        ("svm", {"gamma": 0.5}),
        ("ec:energy", {}),
    ],
)
def test_a_saved_scorer_is_the_same_scorer(tmp_path, method, settings):
    fitted = learner_for(method, **settings).fit(POOLS)
    save_scorer(fitted, tmp_path / "mine")
    opened, unseen = scorer_for(str(tmp_path / "mine")), labelled_pool(7)
    assert opened == fitted
    assert set(opened.trained_on_) == {pool.residues.sequence for pool in POOLS}
    np.testing.assert_array_equal(opened.predict(unseen).score, fitted.predict(unseen).score)


@pytest.mark.parametrize(
    "change",
    [{"method": "os:system"}, {"settings": {"good": 7}}, {"learned": {}}, {"arrays": ["lost_"]}],
)
def test_a_damaged_scorer_is_refused(tmp_path, change):
    path = tmp_path / "mine"
    save_scorer(learner_for("ec:energy").fit(POOLS), path)
    saved = read_saved(path, "scorer")
    write_saved(replace(saved, facts=saved.facts | change), path)
    with pytest.raises(BadSavedFile):
        open_scorer(path)


def test_an_untrained_scorer_is_not_saved(tmp_path):
    with pytest.raises(NotFitted):
        save_scorer(learner_for("svm"), tmp_path / "mine")


@pytest.mark.parametrize("method", ["consensus", "ec", "ec:", "svm:energy"])
def test_only_some_methods_can_be_trained(method):
    with pytest.raises(UnknownMethod):
        learner_for(method)
