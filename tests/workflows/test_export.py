import csv
import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from decoygui.columns import Better, Column, Role
from decoygui.io.output import CannotWrite
from decoygui.io.scores.tables import join_table
from decoygui.reports.inputs import WouldOverwriteInput
from decoygui.workflows.export import export
from decoygui.workflows.rank import rank
from tests.pools import noisy_pool


@pytest.fixture
def ranked():
    energy = Column("energy", np.float32([-0.1, -7, np.nan]), Role.SCORE, Better.LOWER)
    models = np.array(["=1+1", "b, é.pdb", "-c"], object)
    return rank(replace(noisy_pool(3), models=models).with_columns(energy), "column:energy")


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))


def test_csv_is_in_rank_order_and_holds_no_formula(ranked, tmp_path):
    export(ranked, tmp_path / "out.csv")
    assert rows_of(tmp_path / "out.csv") == [
        ["pool", "rank", "model", "score", "near_native", "energy"],
        ["target", "1", "b, é.pdb", "7.0", "", "-7.0"],
        ["target", "2", "'=1+1", "0.1", "", "-0.1"],
        ["target", "3", "'-c", "", "", ""],
    ]


def test_flags_are_true_false_or_empty(ranked, tmp_path):
    pool = ranked.with_columns(Column("near_native", np.array([0, 1, np.nan]), Role.SCORE))
    export(pool, tmp_path / "out.csv")
    export(pool, tmp_path / "out.json")
    assert [row[4] for row in rows_of(tmp_path / "out.csv")[1:]] == ["true", "false", ""]
    records = json.loads((tmp_path / "out.json").read_text())
    assert [row["near_native"] for row in records] == [True, False, None]
    assert [row["score"] for row in records] == [7, 0.1, None]


def test_a_workbook_holds_text_as_text(ranked, tmp_path):
    export(ranked, tmp_path / "out.xlsx")
    table = pd.read_excel(tmp_path / "out.xlsx", engine="calamine")
    assert list(table["model"]) == ["b, é.pdb", "=1+1", "-c"]
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


def test_several_pools_share_a_table_and_generated_ones_say_so(ranked, tmp_path):
    export([ranked, replace(noisy_pool(1), name="other", generated=True)], tmp_path / "out.csv")
    header, first, *_, last = rows_of(tmp_path / "out.csv")
    assert (header[-1], first[1], first[-1], last[0], last[-1]) == (
        "generated",
        "1",
        "",
        "other",
        "true",
    )


def test_an_unknown_ending_is_refused(ranked, tmp_path):
    with pytest.raises(CannotWrite):
        export(ranked, tmp_path / "out.doc")


def test_a_joined_table_is_not_overwritten(ranked, tmp_path):
    table = tmp_path / "scores.csv"
    table.write_text("model,sasa\n=1+1,3\n")
    with pytest.raises(WouldOverwriteInput):
        export(join_table([ranked], table), table)
    assert rows_of(table)[0] == ["model", "sasa"]


def test_a_table_can_go_into_the_folder_of_models_in_either_order(ranked, tmp_path):
    export(ranked, [tmp_path / "out" / "all.csv", f"{tmp_path}/out/"])
    assert {"all.csv", "models.csv"} <= {path.name for path in (tmp_path / "out").iterdir()}


def test_a_design_run_is_listed_from_its_best_design(ranked, tmp_path):
    designs = [ranked.take(np.array([row])) for row in (2, 0, 1)]
    export(designs, [tmp_path / "all.json", tmp_path / "all.tags"])
    assert pd.read_json(tmp_path / "all.json")["model"].tolist() == ["b, é.pdb", "=1+1", "-c"]
    assert (tmp_path / "all.tags").read_text(encoding="utf-8") == "b, é.pdb\n=1+1\n"
