import numpy as np

from decoygui.workflows.analyse import analyse
from decoygui.workflows.rank import rank
from decoygui.workflows.train import train
from tests.hinges import two_hinge_pool


def test_auto_with_a_threshold_gives_the_results_of_ranking_and_then_training():
    pool = two_hinge_pool(24)
    found, expected = analyse(pool, "auto:0.6"), train(rank(pool, "auto:0.6")).pool
    assert found.table().equals(expected.table())
    assert list(found.residue_columns) == list(expected.residue_columns)
    assert found.makers.keys() == expected.makers.keys()
    assert np.array_equal(found.embeddings["autoencoder"], expected.embeddings["autoencoder"])
