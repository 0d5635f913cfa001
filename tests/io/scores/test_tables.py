from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from decoygui.columns import Better, Column, Role
from decoygui.io.scores import tables
from decoygui.io.scores.headings import UnreadCells
from decoygui.io.scores.matching import NoModelMatches, OtherPoolName, UnmatchedRows
from decoygui.io.scores.merging import RenamedColumns
from decoygui.io.scores.sheets import BadTable
from decoygui.io.scores.tables import join_table
from decoygui.io.scores.vocabulary import meaning_of
from decoygui.problems import Problem
from decoygui.workflows.export import export
from tests.io.scores.outputs import by_model, listening, load
from tests.pools import pool_of

CLEAN = "model,gdt_ts,energy\na.pdb,0.75,-1234.5\nb.pdb,0.125,8\n"


def named(*models, name="target"):
    pool = pool_of(np.zeros((len(models), 3, 3)), name=name)
    return replace(pool, models=np.array(models, object))


@pytest.fixture
def join(tmp_path):
    def join(text, *pools):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        job, join.notices = listening()
        result = join_table(pools or [named("a.pdb", "b.pdb")], path, job)
        join.kinds = [type(each) for each in join.notices]
        return result[0] if len(result) == 1 else result

    return join


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ", ").replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        "Scores, as of Monday\n\n" + CLEAN.replace("\n", "\n,,\n"),
        "Model;GDT-TS (%);energy\nA;75;-1.234,5\nB;12,5;8\n",
        "sep=;\nfile;GDT_TS;energy;;\nC:\\run\\a.pdb.gz;75 %;−1 234,5;;\nb.PDB;12,5%;8;;\n",
        'gdt,energy,whatever\n0.125,8,b\n0.75,"-1,234.5",a\n',
        ",gdt_ts,energy\na,0.75,(1234.5)\nb,0.125,8\n",
        '"gdt_ts" "energy"\n"a" 0.75 -1234.5\n"b" 0.125 8\n',
        "# model gdt_ts energy\na 0.75 -1234.5\nb 0.125 8\n",
        "model,gdt_ts,energy\n,0-1,\n" + CLEAN.partition("\n")[2] + "a.pdb,0.75,-1234.5\n",
    ],
)
def test_a_table_as_people_save_it_gives_the_same_as_a_clean_one(join, text):
    pool = join(text)
    assert {name: list(each.values) for name, each in pool.columns.items()} == {
        "gdt_ts": [0.75, 0.125],
        "energy": [-1234.5, 8],
    }
    assert join.kinds == []


def test_a_workbook_s_table_is_found_on_any_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet().write_row(0, 0, ["Read me", "first"])
        sheet = book.add_worksheet()
        for row, cells in {
            1: ["Results"],
            3: ["Decoy", "RMS"],
            4: [2, 1.234],
            6: [1, "2,5"],
        }.items():
            sheet.write_row(row, 1, cells)
    (pool,) = join_table([named("0001.pdb", "0002.pdb")], tmp_path / "book.xlsx")
    assert list(pool["rmsd"]) == [2.5, 1.234]


@pytest.mark.parametrize(
    ("heading", "cell", "name", "value"),
    [
        ("TM-score", "0.5", "tm_score", 0.5),
        ("GDT_HA", "50", "gdt_ha", 0.5),
        ("lDDT", "50", "lddt", 0.5),
        ("RMSD (nm)", "0.25", "rmsd", 2.5),
        ("CA-RMSD [Å]", "2.5", "rmsd", 2.5),
        ("mean pLDDT", "0.5", "plddt", 50),
    ],
)
def test_standard_measures_get_one_name_and_one_scale(join, heading, cell, name, value):
    assert by_model(join(f"model,{heading}\na,{cell}\n"), name) == {"a.pdb": value}


@pytest.mark.parametrize(
    ("names", "role"),
    [
        ("rms rms_TM looprms gdtmm maxsub Irms Fnat DockQ GDTMM_final native_residues", Role.LABEL),
        ("gdt_ts tm_score lddt rmsd_to_pred matched ligand_rms_no_super_X", Role.LABEL),
        ("plddt ptm iptm complex_plddt ProQ3D VoroMQA DFIRE GOAP fa_atr", Role.SCORE),
        ("predicted_gdt pred_rmsd terms alternative sasa", Role.UNKNOWN),
    ],
)
def test_what_needed_the_native_is_a_label(names, role):
    assert {name: meaning_of(name).role for name in names.split()} == dict.fromkeys(
        names.split(), role
    )


def test_rows_that_match_nothing_or_several_or_disagree_are_reported(join):
    pool = named("x/a.pdb", "y/a.pdb", "b.pdb", "c.out:S_1", "x/d.pdb")
    joined = join("model,e\nz,0\na,1\nb,2\nb,3\nS_1,4\ny/a,5\ny/d.pdb,6\n", pool)
    assert by_model(joined, "e") == {"y/a.pdb": 5, "c.out:S_1": 4}
    (notice,) = join.notices
    assert isinstance(notice, UnmatchedRows)
    assert sorted(notice.names) == ["a", "b", "b", "y/d.pdb", "z"]


def test_an_exact_name_wins_over_a_loose_one(join):
    assert by_model(join("model,e\na.cif,1\na.pdb,2\n"), "e") == {"a.pdb": 2}


def test_a_pool_column_tells_equal_names_apart(join):
    pools = named("a", name="one"), named("a", name="two"), named("a", name="three")
    one, two, three = join("pool,model,e\ntwo,a,2\nONE,a,1\nfour,a,4\n", *pools)
    assert (one["e"][0], two["e"][0], three.columns) == (1, 2, {})
    with pytest.raises(NoModelMatches, match="pool column"):
        join("model,e\na,1\n", *pools)
    assert join("pool,model,e\nrenamed,a,1\n")["e"][0] == 1
    assert join.kinds == [OtherPoolName]


def test_an_import_never_overwrites_a_column_or_takes_the_product_s_names(join):
    first = join("model,e,Score,rank\na,1,5,1\nb,2,6,2\n")
    assert list(first.columns) == ["e", "imported_score", "imported_rank"]
    second = join("model,e,e\na,1,7\nb,3,8\n", first)
    assert [list(second[name]) for name in ("e", "e_2", "e_3")] == [[1, 2], [1, 3], [7, 8]]
    assert join.kinds == [RenamedColumns]
    assert list(join("model,e\nb,3\n", second).columns) == list(second.columns)


def test_labels_from_two_tables_fill_one_column_and_scores_do_not(join):
    pool = join("model,rmsd,e\nb,2,4\n", join("model,rmsd,e\na,1,3\n"))
    assert list(pool["rmsd"]) == [1, 2]
    assert by_model(pool, "e_2") == {"b.pdb": 4}


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_an_export_reads_back(tmp_path, ending):
    bare = [named("=a", "-b", name="+one"), named("=a", name="two")]
    ranked = [
        pool.with_columns(
            Column("rank", np.arange(len(pool)) + 1, Role.DETAIL),
            Column("score", np.full(len(pool), -1.234 * size), Role.SCORE, Better.HIGHER),
            Column("note", np.full(len(pool), "@home, 3", object), Role.DETAIL),
        )
        for size, pool in enumerate(bare, 1)
    ]
    export(ranked, tmp_path / f"ranking{ending}")
    for pool, original in zip(join_table(bare, tmp_path / f"ranking{ending}"), ranked, strict=True):
        assert_allclose(pool["imported_score"], original["score"])
        assert_array_equal(pool["imported_note"], original["note"])
        assert pool.column("imported_score").better == Better.HIGHER


def test_a_rescoring_run_s_tags_find_their_inputs(join):
    pool = join("SEQUENCE:\nSCORE: total_score description\nSCORE: -2 a_0001\nSCORE: -3 b_0001\n")
    assert list(pool["rosetta_score"]) == [-2, -3]


def test_cells_that_are_not_numbers_in_range_are_empty_and_reported(join):
    pool = join("model,gdt_ts,e\na,-1,N/A\nb,0.5,2\nc,failed,3\n", named("a", "b", "c"))
    assert (by_model(pool, "gdt_ts"), by_model(pool, "e")) == ({"b": 0.5}, {"b": 2, "c": 3})
    assert join.kinds == [UnreadCells]


@pytest.mark.parametrize(
    ("text", "problem", "cause"),
    [
        ("\n", BadTable, "empty"),
        ("a,1\nb,2\n", BadTable, "no header"),
        ("model,e\na,1,5\nb,2\n", BadTable, "row 2: more cells"),
        ("model,e\na,1,5\nb,2,5\n", BadTable, "row 2: more cells"),
        ("model\te\na\t1,500\n", BadTable, "decimals or thousands"),
        ("model;e;f\na;1.500;0,5\n", BadTable, "decimals or thousands"),
        ("model,e\na,\n", BadTable, "no values"),
        (CLEAN.encode("utf-16"), BadTable, "UTF-8"),
        ("model,e\nz,1\n", NoModelMatches, "a.pdb"),
    ],
)
def test_a_table_that_cannot_be_used_names_the_cause(join, text, problem, cause):
    with pytest.raises(problem, match=cause):
        join(text)


def test_missing_damaged_and_huge_files_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "book.xlsx"
    with pytest.raises(BadTable, match="Cannot read"):
        join_table([named("a")], path)
    path.write_text(CLEAN)
    with pytest.raises(BadTable, match="damaged"):
        join_table([named("a")], path)
    monkeypatch.setattr(tables, "MOST_BYTES", 10)
    with pytest.raises(BadTable, match="limit"):
        join_table([named("a")], path)


@given(
    st.sampled_from([CLEAN, "SCORE: score description\nSCORE: 1 a\n", "PFRMAT QA\na 1 2 3 4\n"]),
    st.integers(0, 60),
    st.integers(0, 80),
    st.text(',;"\n\t .-%e1aX\0', max_size=5),
)
def test_a_garbled_table_joins_or_gives_a_problem(tmp_path_factory, text, place, length, noise):
    path = tmp_path_factory.getbasetemp() / "garbled.csv"
    path.write_text((text[:place] + noise + text[place:])[:length])
    with suppress(Problem):
        (pool,) = join_table([named("a.pdb", "b.pdb")], path)
        assert all(column.values.shape == (2,) for column in pool.columns.values())


def test_real_labels_and_peers(real_data):
    folder = real_data / "pools" / "test" / "casp12-domains" / "T0860D1"
    job, notices = listening()
    pools = join_table([load(folder / "models.tar.xz")], folder / "truth.tsv", job)
    (pool,) = join_table(pools, folder / "peers.tsv", job)
    assert by_model(pool, "gdt_ts")["T0860D1_s026m1.pdb"] == pytest.approx(0.114)
    assert set(pool.without_labels().columns) >= {"RW", "RWplus", "GOAP", "DFIRE", "VoroMQA"}
    assert not set(pool.without_labels().columns) & {"gdt_ha", "tm_score", "rmsd", "matched"}
    assert (pool.column("DFIRE").better, notices) == (Better.LOWER, [])


def test_a_score_file_s_energy_functions_are_told_apart_within_each_pool(join):
    text = "SCORE: score description\nSCORE: 1 a\nSCORE: 2 b\n"
    text += "SCORE: score vdw description\nSCORE: 3 0 c\nSCORE: 4 0 d\n"
    one, mixed, other = join(text, named("a"), named("b", "c", name="mixed"), named("d", name="x"))
    assert (*one["rosetta_score"], *other["rosetta_score"]) == (1, 4)
    assert by_model(mixed, "rosetta_score_2") == {"c": 3}
    assert [each.text.partition(":")[0] for each in join.notices] == ["mixed, from table.csv"]
