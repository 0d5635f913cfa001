import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from decoygui.columns import Better, Role
from decoygui.io.scores.side_files import DamagedSideFile
from tests.io.scores.outputs import LENGTH, PLDDT, by_model, cif, listening, load, pdb

COLABFOLD = "job_{}_rank_001_alphafold2_ptm_model_3_seed_007"
PAE = np.arange(LENGTH**2).reshape(LENGTH, LENGTH) / 8


@pytest.mark.parametrize(
    ("head", "b"),
    [
        ("TITLE     ESMFOLD V1 PREDICTION FOR INPUT\n", PLDDT / 100),
        ("TITLE     ALPHAFOLD MONOMER V2.0 PREDICTION\n", PLDDT),
        ("MODEL     1".ljust(80) + "\n", PLDDT),
        ("PARENT N/A\n", PLDDT),
        ("\ufeffPARENT N/A\r\n", PLDDT),
        ("PFRMAT TS\nTARGET T1201\nMODEL 1\nPARENT N/A\n", PLDDT),
    ],
)
def test_plddt_is_on_0_to_100_where_the_file_tells_its_producer(tmp_path, head, b):
    pool = load(tmp_path, {"a.pdb": pdb(b=b, head=head)})
    assert_allclose(pool.residue_columns["plddt"].values[0], PLDDT, atol=1e-4)
    assert pool["plddt"][0] == pytest.approx(67.5)
    assert (pool.column("plddt").role, pool.column("plddt").better) == (Role.SCORE, Better.HIGHER)


@pytest.mark.parametrize(
    ("head", "b"),
    [
        ("", PLDDT),
        ("MODEL        1\n", PLDDT),
        ("PFRMAT TS\nTARGET T0950\nMODEL 1\nPARENT N/A\n", PLDDT),
        ("PFRMAT TS\nTARGET T1201\nMODEL 1\n", PLDDT / 10),
        ("PARENT N/A\n", PLDDT * 3),
        ("PARENT N/A\n", np.ones(LENGTH)),
    ],
)
def test_other_b_values_are_not_called_plddt(tmp_path, head, b):
    pool = load(tmp_path, {"model_1.pdb": pdb(b=b, head=head)})
    assert "plddt" not in {*pool.columns, *pool.residue_columns}


def test_ranked_alphafold_2_models_take_the_scores_of_their_run(tmp_path):
    runs = {"model_1_multimer_v3_pred_0": 0.25, "model_4_multimer_v3_pred_2": 0.75}
    files = {"ranked_0.pdb": pdb(0), "ranked_1.pdb": pdb(1)}
    pool = load(
        tmp_path, files | {"ranking_debug.json": {"iptm+ptm": runs, "order": [*runs][::-1]}}
    )
    assert by_model(pool, "af2_ranking_score") == {"ranked_0.pdb": 0.75, "ranked_1.pdb": 0.25}
    assert (list(pool["predictor_model"]), list(pool["sample"])) == ([4, 1], [2, 0])


@pytest.mark.parametrize("job", ["", "job_"])
@pytest.mark.parametrize(
    "table",
    [
        "seed,sample,ranking_score\n3,1,0.6535\n8,0,1.0004\n",
        "Run 4;;\r\n;;\r\nSeed;Sample;Ranking score\r\n3;1;0,6535\r\n8;0;1,0004\r\n",
    ],
)
def test_alphafold_3_prefers_the_full_precision_of_its_ranking_table(tmp_path, job, table):
    sample = "seed-3_sample-1/" + (job and "job_seed-3_sample-1_")
    files = {
        f"{sample}model.cif": cif(0),
        f"{sample}summary_confidences.json": {"ranking_score": 0.65, "ptm": 0.5, "iptm": None},
        "job_model.cif": cif(1),
        "job_summary_confidences.json": {"ranking_score": 1.0, "ptm": 0.9},
        f"{job}ranking_scores.csv": table,
    }
    pool = load(tmp_path, files)
    assert sorted(zip(pool["seed"], pool["af3_ranking_score"], pool["ptm"], strict=True)) == [
        (3, 0.6535, 0.5),
        (8, 1.0004, 0.9),
    ]


def test_predictors_share_ptm_but_not_their_ranking_scores(tmp_path):
    files = {
        "fold_model_0.cif": cif(0),
        "fold_summary_confidences_0.json": {"ranking_score": 0.1, "ptm": 0.4},
        "job_model_0.cif": cif(1),
        "confidence_job_model_0.json": {"confidence_score": 0.2, "ptm": 0.5},
        "pred.model_idx_0.cif": cif(2),
        "scores.model_idx_0.npz": {"aggregate_score": [0.3], "ptm": [0.6]},
    }
    pool = load(tmp_path, files)
    assert by_model(pool, "af3_ranking_score") == {"fold_model_0.cif": 0.1}
    assert by_model(pool, "boltz_confidence_score") == {"job_model_0.cif": 0.2}
    assert by_model(pool, "chai_aggregate_score") == {"pred.model_idx_0.cif": 0.3}
    assert sorted(pool["ptm"]) == [0.4, 0.5, 0.6]


def test_a_ligand_s_tokens_are_left_out_of_plddt_and_pae(tmp_path):
    files = {
        "job_model_0.cif": cif(b=np.ones(LENGTH), ligand_atoms=3),
        "plddt_job_model_0.npz": {"plddt": np.r_[0.1, 0.1, 0.1, PLDDT / 100]},
        "pae_job_model_0.npz": {"pae": np.pad(PAE, (3, 0), constant_values=30)},
    }
    pool = load(tmp_path, files)
    assert_allclose(pool.residue_columns["plddt"].values[0], PLDDT, atol=1e-4)
    assert_allclose(pool.originals.pae(0), PAE)


def test_a_partial_model_s_confidences_land_on_its_own_residues(tmp_path):
    files = {
        "a.pdb": pdb(1),
        COLABFOLD.format("unrelaxed") + ".pdb": pdb(first=2),
        COLABFOLD.format("scores") + ".json": {"pae": PAE[2:, 2:].tolist(), "ptm": 0.5},
    }
    pool = load(tmp_path, files)
    assert [pool[name][1] for name in ("ptm", "predictor_model", "seed")] == [0.5, 3, 7]
    assert pool["plddt"][1] == pytest.approx(PLDDT[2:].mean())
    assert np.isnan(pool["plddt"][0])
    assert pool.originals.pae(0) is None
    assert_allclose(pool.originals.pae(1)[2:, 2:], PAE[2:, 2:])
    assert np.isnan(pool.originals.pae(1)[:2]).all()


@pytest.mark.parametrize(
    "content", ['{"pae": [[1, 2], [3', "[1]", '{"ptm": "high"}', '{"ptm": []}']
)
def test_a_damaged_side_file_is_reported_and_the_model_loads(tmp_path, content):
    job, notices = listening()
    files = {
        COLABFOLD.format("relaxed") + ".pdb": pdb(),
        COLABFOLD.format("scores") + ".json": content,
    }
    pool = load(tmp_path, files, job)
    assert [type(each) for each in notices] == [DamagedSideFile]
    assert "plddt" in pool.columns
    assert pool.originals.pae(0) is None


def test_nothing_is_unpickled(tmp_path):
    (tmp_path / "result_model_1.pkl").write_bytes(pickle.dumps({"ptm": 0.5}))
    files = {
        "relaxed_model_1.pdb": pdb(0),
        "pred.model_idx_0.cif": cif(1),
        "scores.model_idx_0.npz": {"ptm": np.array([0.5], object)},
    }
    assert "ptm" not in load(tmp_path, files).columns


@pytest.mark.parametrize(
    ("folder", "model", "expected", "has_pae"),
    [
        ("alphafold2/monomer", "ranked_0", {"af2_ranking_plddt": 79.03, "plddt": 79.03}, False),
        ("alphafold2/multimer", "pred_0", {"iptm": 0.9369, "af2_ranking_score": 0.9386}, True),
        ("alphafold3/local", "can_model", {"af3_ranking_score": 1.0004, "seed": 2}, False),
        ("alphafold3/local", "sample-0", {"plddt": 78.5, "iptm": 0.53, "ptm": 0.75}, True),
        ("alphafold3/server", "model_0", {"plddt": 97.81, "af3_ranking_score": 0.98}, True),
        ("boltz/boltz1_dna_ligand", "model_0", {"plddt": 95.65, "iptm": 0.9676}, False),
        ("boltz/boltz2", "model_0", {"plddt": 96.7, "boltz_confidence_score": 0.9654}, True),
        ("chai", "idx_0", {"plddt": 98.15, "chai_aggregate_score": 0.9439, "iptm": 0.937}, False),
        ("colabfold", "rank_002", {"ptm": 0.62, "iptm": 0.6, "seed": 7}, True),
    ],
)
def test_real_samples(real_data, folder, model, expected, has_pae):
    pool = load(real_data / "formats" / folder)
    (row,) = [row for row, name in enumerate(pool.models) if model in name]
    assert {name: pool[name][row] for name in expected} == pytest.approx(expected, rel=1e-4)
    pae = pool.originals.pae(row)
    assert (pae is not None) == has_pae
    if has_pae:
        assert pae.shape == (len(pool.residues),) * 2
        assert np.diag(pae).max() < 1


@pytest.mark.parametrize(
    "path", ["itasser/model1.pdb", "modeller", "casp_ts/T0644", "natives/1qys.cif"]
)
def test_real_b_columns_that_are_not_plddt(real_data, path):
    assert "plddt" not in load(real_data / "formats" / path).columns
