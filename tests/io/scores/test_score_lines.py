import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from decoygui.columns import Better, Role
from decoygui.io.scores.evidence import ScoreLines
from decoygui.io.scores.remarks import score_line
from decoygui.io.scores.score_lines import SeveralEnergyFunctions, line_columns, read_score_file
from decoygui.jobs.job import Job
from tests.io.scores.outputs import by_model, listening, load, pdb

ENERGY_TABLE = """\
#BEGIN_POSE_ENERGIES_TABLE a.pdb
label fa_atr fa_rep total
weights 1 0.5 NA
pose -30.5 10.25 -20.25
ALA_1 -1 2 1
#END_POSE_ENERGIES_TABLE a.pdb
rms 3.5
"""


def columns_of(text, job=None):
    found = read_score_file(text if isinstance(text, bytes) else text.encode()).values()
    lines = ScoreLines([header for header, _ in found], [line for _, line in found])
    return {column.name: column for column in line_columns(lines, "run", job or Job())}


def test_the_total_is_a_score_and_what_needed_the_native_is_a_label():
    columns = columns_of(
        "SCORE: vdw score rms gdtmm Irms time description\nSCORE: 1 -2 3 0.5 4 60 a\n"
    )
    assert [(name, each.role, each.better, *each.values) for name, each in columns.items()] == [
        ("rosetta_score", Role.SCORE, Better.LOWER, -2),
        ("vdw", Role.SCORE, Better.LOWER, 1),
        ("rms", Role.LABEL, Better.LOWER, 3),
        ("gdtmm", Role.LABEL, Better.HIGHER, 0.5),
        ("Irms", Role.LABEL, Better.LOWER, 4),
        ("time", Role.DETAIL, Better.NEITHER, 60),
    ]


def test_totals_of_different_energy_functions_do_not_share_a_column():
    job, notices = listening()
    columns = columns_of(
        "SCORE: score vdw description\nSCORE: 1 0 a\n"
        "SCORE: score vdw rg description\nSCORE: 2 0 0 b\n"
        "SCORE: total_score rms vdw description\nSCORE: 3 9 0 c\n",
        job,
    )
    assert_array_equal(columns["rosetta_score"].values, [1, np.nan, 3])
    assert_array_equal(columns["rosetta_score_2"].values, [np.nan, 2, np.nan])
    assert [type(each) for each in notices] == [SeveralEnergyFunctions]
    assert notices[0].text.startswith("run: ")


def test_a_ragged_row_gives_its_total_and_nothing_under_a_wrong_name():
    columns = columns_of("SCORE: score rms description\nSCORE: 1 2 a\nSCORE: 3 77 4 b\n")
    assert_array_equal(columns["rms"].values, [2, np.nan])
    assert_array_equal(columns["rosetta_score_2"].values, [np.nan, 3])


def test_a_file_with_no_header_gives_its_totals_and_the_last_of_a_repeated_tag():
    columns = columns_of("SCORE: 1 2 a\nSCORE: 3 4 b\nSCORE: 5 6 a\n")
    assert {name: list(each.values) for name, each in columns.items()} == {"rosetta_score": [5, 3]}


def test_text_fields_and_broken_numbers_leave_the_rest_readable():
    columns = columns_of(
        "SCORE: score rank user_tag description\nSCORE: -nan 2 x a\nSCORE: 1 ***** y b\n"
    )
    assert_array_equal(columns["rosetta_score"].values, [np.nan, 1])
    assert_array_equal(columns["imported_rank"].values, [2, np.nan])
    assert list(columns["user_tag"].values) == ["x", "y"]


@given(st.integers(0, 200), st.integers(0, 200), st.binary(max_size=4))
def test_garbled_scores_never_crash(place, length, noise):
    score_file = b"SCORE: score rms description\nSCORE: 1.5 2 a\nSCORE: 3 4e1 b\n"
    columns = columns_of((score_file[:place] + noise + score_file[place:])[:length])
    footer = ENERGY_TABLE.encode()
    header, values = score_line(footer[:place] + noise + footer[place:])
    assert len({len(column.values) for column in columns.values()}) <= 1
    assert all(
        len(c.values) == 1 for c in line_columns(ScoreLines([header], [values]), "run", Job())
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_pdb_gives_its_energy_table_and_the_lines_after_it(tmp_path, line_end):
    pool = load(tmp_path, {"a.pdb": pdb(tail=ENERGY_TABLE).replace("\n", line_end)})
    assert [pool[name][0] for name in ("rosetta_score", "fa_atr", "rms")] == [-20.25, -30.5, 3.5]
    assert pool.column("rms").role == Role.LABEL


def test_an_old_rosetta_footer_is_read(tmp_path):
    pool = load(tmp_path, {"a.pdb": pdb(head="MODEL 1\n", tail="   rms:  17.05\n score: -80.3\n")})
    assert set(pool.columns) == {"rosetta_score", "rms", "coverage"}
    assert pool["rosetta_score"][0] == -80.3


def test_modeller_gives_dope_and_no_plddt(tmp_path):
    head = "REMARK   6 MODELLER OBJECTIVE FUNCTION:   812.5\nREMARK   6 DOPE score: -3727.25\n"
    pool = load(tmp_path, {"a.pdb": pdb(head=head)})
    assert (pool["modeller_dope"][0], pool["modeller_molpdf"][0]) == (-3727.25, 812.5)
    assert pool.column("modeller_dope").better == Better.LOWER
    assert "plddt" not in pool.columns


def test_a_score_file_adds_to_a_model_only_if_their_totals_agree(tmp_path):
    listing = "SCORE: total_score I_sc description\nSCORE: -20.25 -4 a\nSCORE: -99 -5 b\n"
    files = {"a.pdb": pdb(0, tail=ENERGY_TABLE), "b.pdb": pdb(1, tail=ENERGY_TABLE)}
    pool = load(tmp_path, files | {"score.sc": listing})
    assert by_model(pool, "I_sc") == {"a.pdb": -4}
    assert by_model(pool, "rosetta_score") == {"a.pdb": -20.25, "b.pdb": -20.25}


def test_each_run_takes_its_own_score_file(tmp_path):
    header = "SCORE: score description\n"
    files = {f"{run}/S_1.pdb": pdb(seed) for seed, run in enumerate(["one", "two", "three"])}
    files |= {"one/score.sc": header + "SCORE: 1 S_1\n", "two/score.sc": header + "SCORE: 2 S_1\n"}
    files |= {"score.sc": header + "SCORE: 7 S_1\nSCORE: 8 S_2\n", "three/S_2.pdb": pdb(4)}
    scores = by_model(load(tmp_path, files), "rosetta_score")
    assert scores == {"one/S_1.pdb": 1, "two/S_1.pdb": 2, "three/S_2.pdb": 8}


def test_real_rosetta_samples(real_data):
    folder = real_data / "formats" / "rosetta"
    pool = load(folder / "binary_abinitio_100" / "AbRelax.out")
    assert pool.models[pool["rosetta_score"].argmin()].endswith("S_00000170_46_12")
    assert np.corrcoef(pool["rosetta_score"], pool["rms"])[0, 1] == pytest.approx(0.164, abs=1e-3)
    # Its score.sc has the same tag for another decoy.
    assert by_model(load(folder / "binary_centroid"), "rosetta_score") == {
        "rbroker_run1.out": -293.337
    }


@pytest.mark.parametrize(
    ("file", "tags", "named"),
    [
        ("scorefiles/plain/BRD4A_mem_abrlx_01.sc", 249, True),
        ("scorefiles/duplicate_tags/score.sc", 10, True),
        ("scorefiles/ragged/score.sc", 5, False),
        ("binary_fullatom/score.sc", 5, True),
        ("torsion_centroid/score.sc", 10, False),
        ("torsion_fullatom/score.fsc", 1, True),
    ],
)
def test_real_score_files(real_data, file, tags, named):
    columns = columns_of((real_data / "formats" / "rosetta" / file).read_bytes())
    assert np.isfinite(columns["rosetta_score"].values).sum() == tags
    assert ("rama" in columns) == named
