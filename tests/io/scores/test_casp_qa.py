from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from decoygui.columns import Better
from decoygui.io.scores.casp_qa import read_estimates
from decoygui.io.scores.matching import NoModelMatches
from decoygui.io.scores.tables import join_table
from tests.io.scores.outputs import by_model, load, pdb, write
from tests.pools import pool_of

HEADER = "PFRMAT QA\nTARGET T0999\nAUTHOR Lab\nMETHOD of 2 steps\nMODEL 1\n"


def joined(tmp_path, records, pool=None):
    path = write(tmp_path, {"qa": f"{HEADER}{records}\nEND\n"}) / "qa"
    return join_table([pool or pool_of(np.zeros((2, 3, 3)))], path)[0]


def test_local_errors_can_wrap_and_be_absent(tmp_path):
    pool = joined(tmp_path, "QMODE 2\nmodel_1 0.5 X 2.5\n3.5\nmodel_0 0.25 1 2 3")
    assert (list(pool["qa_Lab"]), pool.column("qa_Lab").better) == ([0.25, 0.5], Better.HIGHER)
    local = pool.residue_columns["qa_Lab"]
    assert_array_equal(local.values, [[1, 2, 3], [np.nan, 2.5, 3.5]])
    assert (local.better, local.unit) == (Better.LOWER, "Å")


def test_local_values_follow_the_target_s_numbering(tmp_path):
    part = pool_of(np.zeros((2, 5, 3))).take_residues(np.array([1, 3]))
    pool = joined(tmp_path, "QMODE 2\nmodel_0 0.5 0.125 0.25 0.5 0.75 1", part)
    assert_array_equal(pool.residue_columns["qa_Lab"].values[0], [0.25, 0.75])
    assert pool.residue_columns["qa_Lab"].better == Better.HIGHER


def test_casp15_records_give_an_interface_score(tmp_path):
    pool = joined(tmp_path, "QMODE 2\nmodel_0 0.5 0.25 A1:0.5 B7:0.25\nmodel_1 0.75 X")
    assert list(pool["qa_Lab"]) == [0.5, 0.75]
    assert by_model(pool, "qa_Lab_interface") == {"model_0.pdb": 0.25}


def test_a_list_of_best_models_gives_their_order(tmp_path):
    pool = joined(tmp_path, "QMODE 3\nranked_12_model_1.pdb model_0.pdb")
    assert list(pool["qa_Lab_rank"]) == [2, 1]


def test_estimates_for_another_target_are_refused(tmp_path):
    with pytest.raises(NoModelMatches, match="T0999"):
        joined(
            tmp_path, "QMODE 1\nmodel_0 0.5", replace(pool_of(np.zeros((2, 3, 3))), name="T0998")
        )


def test_a_qa_file_beside_the_models_joins_its_own_target_by_itself(tmp_path):
    files = {"T0999/S_TS1": pdb(0), "T0998/S_TS1": pdb(1), "qa.txt": HEADER + "S_TS1 0.5\nEND\n"}
    assert by_model(load(tmp_path, files), "qa_Lab") == {"T0999/S_TS1": 0.5}


@pytest.mark.parametrize(
    ("file", "records", "local", "best"),
    [
        ("cluster_T1024.txt", 150, 0, ("BAKER-ROSETTASERVER_TS4", 0.656335)),
        ("expected.test.results", 246, 166, ("hGen3D_TS1", 0.448)),
        ("H1202QA029_2", 5, 0, None),
        ("H1202QA148_2", 5, 0, None),
    ],
)
def test_real_submissions(real_data, file, records, local, best):
    estimates = read_estimates((real_data / "formats" / "casp_qa" / file).read_bytes())
    assert [len(each) for each in estimates.local] == [local] * records
    assert estimates.order_only == (best is None)
    if best:
        scores = dict(zip(estimates.names, estimates.scores[:, 0], strict=True))
        assert scores[best[0]] == best[1] == max(scores.values())
