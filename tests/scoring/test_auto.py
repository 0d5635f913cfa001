import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import decoygui
from decoygui.columns import Better, Column, Role
from decoygui.geometry.gdt import QUICK, similarities
from decoygui.io.loading import read_structure
from decoygui.io.pdb_writing import write_pdb
from decoygui.jobs.job import Job
from decoygui.residues import Residues
from decoygui.scoring import auto, shortlist, verdicts
from decoygui.scoring.explanation import doubtful_stretches
from decoygui.scoring.local.surroundings import sequence_codes, surroundings
from decoygui.scoring.weighted_consensus import TEMPERATURE, weighted_consensus
from decoygui.workflows.rank import FirstOrder
from tests.pools import noisy_pool, pool_of, random_chain

NATIVE = decoygui.EXAMPLE_NATIVE


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    return decoygui.load(decoygui.generate(NATIVE, 80, tmp_path_factory.mktemp("a")), NATIVE)


@pytest.fixture(scope="module")
def ranked(pool):
    return decoygui.rank(pool)


def local_of(folder, residues, *models):
    write_pdb(folder / "models.pdb", residues, np.array(models))
    return decoygui.rank(decoygui.load(folder), "local")


def test_neighbours_are_the_nearest_by_side_chain_direction():
    residues, atoms = read_structure(NATIVE)
    found = surroundings(atoms, *sequence_codes(residues)).neighbours
    real = np.flatnonzero(np.isfinite(atoms[:, 4, 0]))
    distances = np.linalg.norm(atoms[real, None, 4] - atoms[real, 4], axis=2)
    nearest = real[np.argsort(distances)[:, 1:9]]
    assert all(set(near) <= set(found[row]) for row, near in zip(real, nearest, strict=True))


def test_local_ignores_the_pose_and_never_flags_a_mirror_image(tmp_path):
    residues, atoms = read_structure(NATIVE)
    turned = atoms @ Rotation.random(rng=0).as_matrix() + 20
    found = local_of(tmp_path, residues, atoms, turned, -atoms)
    assert found["score"][1] == pytest.approx(found["score"][0], abs=0.003)
    assert list(found["near_native"]) == [1, 1, 0]


def test_local_prefers_the_right_sequence_even_from_c_alphas(tmp_path):
    residues, atoms = read_structure(NATIVE)
    atoms[:, [0, *range(2, 14)]] = np.nan
    right = local_of(tmp_path, residues, atoms)
    wrong = local_of(tmp_path, Residues.single_chain(residues.sequence[::-1]), atoms)
    assert right["score"][0] > wrong["score"][0] + 0.15


def test_leaving_residues_out_does_not_pay(tmp_path):
    residues, atoms = read_structure(NATIVE)
    half = atoms.copy()
    half[38:] = np.nan
    found = local_of(tmp_path, residues, atoms, half)
    assert found["score"][1] < 0.6 * found["score"][0]
    assert np.isnan(found.residue_columns["local_lddt"].values[1, 38:]).all()


def test_a_model_gets_the_same_local_score_alone(pool, ranked):
    alone = decoygui.rank(pool.take(np.array([7])))
    assert alone["local_gdt_ts"][0] == ranked["local_gdt_ts"][7]
    assert alone["predicted_low"][0] < alone["score"][0] < alone["predicted_high"][0]


def test_altering_every_label_and_the_native_changes_nothing(pool, ranked):
    random = np.random.default_rng(0)
    labels = [
        c for c in (*pool.columns.values(), *pool.residue_columns.values()) if c.role == "label"
    ]
    labels.append(Column("plddt", np.zeros(len(pool)), Role.LABEL))
    altered = pool.with_columns(*(replace(c, values=random.random(c.values.shape)) for c in labels))
    altered = replace(altered, native=replace(pool.native, atoms=-pool.native.atoms))
    again = decoygui.rank(altered)
    assert (again["rank"] == ranked["rank"]).all()
    assert (again["score"] == ranked["score"]).all()


def test_the_flag_follows_the_probability_and_the_threshold(pool, ranked):
    assert (ranked["near_native"] == (ranked["near_native_probability"] >= 0.5)).all()
    lenient = decoygui.rank(pool, "auto:0.4")
    assert (lenient["score"] == ranked["score"]).all()
    assert lenient["near_native"].sum() > ranked["near_native"].sum()


def test_weighted_consensus_is_the_plain_sum(pool):
    rows, quality = np.arange(12), np.linspace(0.3, 0.6, 12)
    gdt = similarities(pool.ca[rows], pool.mask[rows], pool.ca[rows], pool.mask[rows], 76, QUICK)
    say = np.exp(quality / TEMPERATURE) / np.exp(quality / TEMPERATURE).sum()
    found = weighted_consensus(pool, rows, quality, Job())
    assert found == pytest.approx(gdt.gdt_ts @ (say * quality**0.5), abs=1e-5)


def test_a_predictors_confidence_gives_a_model_more_say():
    pool, local = noisy_pool(6), np.full(6, 0.6)
    confident = Column("plddt", np.array([40, 40, 40, 40, 40, 95.0]), Role.SCORE, Better.HIGHER)
    plain, told = (
        auto.signals_of(each, local, local, Job())["weighted_consensus"]
        for each in (pool, pool.with_columns(confident))
    )
    assert (plain.argmin(), told.argmax()) == (5, 5)


def test_the_shortlist_has_the_best_of_a_rare_fold(monkeypatch):
    monkeypatch.setattr(shortlist, "RESIDUES", 0)
    monkeypatch.setattr(shortlist, "FEWEST", 10)
    folds = np.array([random_chain(40, 1)] * 57 + [random_chain(40, 2)] * 3)
    pool = pool_of(folds + np.random.default_rng(0).normal(size=folds.shape) * 0.3)
    assert list(shortlist.shortlist(pool, -np.arange(60.0), Job())) == [*range(9), 57]


def test_a_large_pool_gets_a_first_order_and_a_score_for_every_model(pool, ranked, monkeypatch):
    monkeypatch.setattr(shortlist, "RESIDUES", 0)
    monkeypatch.setattr(shortlist, "FEWEST", 40)
    monkeypatch.setattr(auto, "_SLOW_RESIDUES", 0)
    events = []
    found = decoygui.rank(pool, job=Job(events.append))
    (first,) = (event for event in events if isinstance(event, FirstOrder))
    assert (first.pool["score"] == found["consensus"]).all()
    assert np.isfinite(found["local_gdt_ts"]).sum() == 40
    assert np.corrcoef(found["score"], ranked["score"])[0, 1] > 0.98


def test_the_effects_add_up_to_the_lead_over_the_mean(ranked):
    inside = np.flatnonzero(np.abs(ranked["score"] - 0.5) < 0.4)
    totals = np.array([sum(decoygui.explain(ranked, row).effects.values()) for row in inside])
    assert np.ptp(ranked["score"][inside] - totals) < 1e-5
    assert decoygui.explain(decoygui.rank(ranked, "consensus"), 0) is None


def test_doubtful_stretches_are_three_residues_or_more():
    lddt = np.array([0.2, 0.2, 0.2, 0.9, 0.2, 0.9, np.nan, 0.4, 0.4, 0.4])
    found = doubtful_stretches(Residues.single_chain("ACDEFGHIKL"), lddt)
    assert found == ["A:A1–A:D3", "A:I8–A:L10"]


def test_a_pool_of_wrong_models_is_called_that(pool):
    wrong = decoygui.rank(pool.take(np.flatnonzero(pool["gdt_ts"] < 0.35)))
    assert verdicts.NothingNearNative in map(type, decoygui.verdicts(wrong))


def test_near_copies_cannot_be_told_apart(pool):
    copies = replace(pool.take(np.zeros(4, int)), models=pool.models[:4], originals=None)
    copies = replace(
        copies, ca=copies.ca + np.float32(0.01) * np.arange(4, dtype="f")[:, None, None]
    )
    assert verdicts.TopFewAlike in map(type, decoygui.verdicts(decoygui.rank(copies)))


def test_complexes_and_membrane_proteins_are_called_unfamiliar(ranked):
    def is_unfamiliar(**changes):
        changed = replace(ranked, residues=replace(ranked.residues, **changes))
        return verdicts.UnlikeTraining in map(type, decoygui.verdicts(changed))

    assert not is_unfamiliar()
    assert is_unfamiliar(chains=np.repeat(np.array(["A", "B"], object), 38))
    assert is_unfamiliar(sequence=("LLAVILFGAVLLIAVFLGLIA" + "KDENGSPKRDEQNGSKE") * 2)


def test_the_runtime_is_told_not_to_report_before_it_starts():
    script = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
def watch(event, args):
    if event == "import" and args[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
from decoygui.scoring.local.network import _session
_session()
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"1"]
