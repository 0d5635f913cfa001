from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation
from scipy.stats import spearmanr

from decoygui.amino_acids import CA, CB
from decoygui.columns import Better, Role
from decoygui.residues import Residues
from decoygui.scoring.evaluation.doubts import TrainedOnTarget, doubts
from decoygui.scoring.potentials.scorers import Dfire, Dope, OpusCa, Rw, UnscoredModels
from decoygui.workflows.load import load_all
from tests.io.scores.outputs import listening
from tests.pools import noisy_pool, pool_of

every_potential = pytest.mark.parametrize("kind", [Dfire, Dope, Rw, OpusCa])


@dataclass
class InMemory:
    models: np.ndarray

    def atoms(self, rows):
        return self.models[rows]


def pool_with(residues, *models):
    atoms = np.array(models, np.float32)
    pool = pool_of(np.nan_to_num(atoms[:, :, CA]), ~np.isnan(atoms[:, :, CA, 0]))
    return replace(pool, residues=residues, originals=InMemory(atoms))


def shrunk(atoms, factor):
    """Whole residues, moved towards the centre."""
    return atoms + (factor - 1) * (atoms[:, CA] - atoms[:, CA].mean(axis=0))[:, None]


def first(atoms, count):
    return np.where(np.arange(len(atoms))[:, None, None] < count, atoms, np.nan)


@every_potential
def test_a_native_beats_its_shaken_crushed_and_swollen_copies(kind, ubiquitin):
    residues, atoms = ubiquitin
    shaken = atoms + np.random.default_rng(0).normal(0, 0.5, (len(atoms), 1, 3))
    pool = pool_with(residues, atoms, shaken, shrunk(atoms, 0.7), shrunk(atoms, 1.15))
    scores = kind().predict(pool)
    assert (scores.score[0] > scores.score[1:]).all()
    (column,) = scores.columns
    assert (column.role, column.better, scores.near_native) == (Role.SCORE, Better.LOWER, None)
    assert_allclose(column.values, -scores.score)


@every_potential
def test_a_model_s_pose_does_not_matter(kind, ubiquitin):
    residues, atoms = ubiquitin
    moved = atoms @ Rotation.random(rng=0).as_matrix() + 50
    here, there = kind().predict(pool_with(residues, atoms, moved)).score
    assert there == pytest.approx(here, rel=1e-3)


@every_potential
@pytest.mark.parametrize("factor", [1, 0.7], ids=["sound", "clashing"])
def test_leaving_residues_out_does_not_pay(kind, factor, ubiquitin):
    residues, atoms = ubiquitin
    atoms = shrunk(atoms, factor)
    pool = pool_with(residues, atoms, first(atoms, 38), first(atoms, 6))
    whole, *parts = kind().predict(pool).score
    assert whole > max(parts)


@pytest.mark.parametrize("kind", [Dfire, Dope, Rw])
def test_a_model_without_side_chains_gets_no_value_and_the_reason(kind, ubiquitin):
    residues, atoms = ubiquitin
    backbone = np.where(np.arange(14)[:, None] <= CB, atoms, np.nan)
    job, notices = listening()
    scores = kind().predict(pool_with(residues, atoms, backbone), job)
    assert list(np.isnan(scores.score)) == [False, True]
    assert [("heavy atoms" in reason) for reason in scores.columns[1].values] == [False, True]
    assert [type(each) for each in notices] == [UnscoredModels]
    assert np.isnan(kind().predict(noisy_pool(3)).score).all()


def test_opus_ca_needs_only_c_alphas_and_dislikes_mirrors_and_wrong_sequences(ubiquitin):
    residues, atoms = ubiquitin
    pool = replace(pool_of([atoms[:, CA], -atoms[:, CA]]), residues=residues)
    native, mirror = OpusCa().predict(pool).score
    backwards = replace(pool, residues=Residues.single_chain(residues.sequence[::-1]))
    assert native > max(mirror, OpusCa().predict(backwards).score[0])


def test_opus_ca_gives_no_value_without_a_chain_or_a_sequence(ubiquitin):
    residues, atoms = ubiquitin
    pool = replace(pool_of([atoms[:, CA], atoms[:, CA] / 10]), residues=residues)
    assert list(np.isnan(OpusCa().predict(pool).score)) == [False, True]
    unknown = replace(pool, residues=Residues.single_chain("X" * len(residues)))
    assert np.isnan(OpusCa().predict(unknown).score).all()


@pytest.mark.parametrize(("kind", "program"), [(Dfire, "DFIRE"), (Rw, "RW")])
def test_real_models_are_ordered_as_the_real_program_orders_them(real_data, kind, program):
    folder = real_data / "pools" / "test" / "casp12-domains" / "T0860D1"
    pool = load_all(folder / "models.tar.xz", scores=folder / "peers.tsv").pools[0]
    assert spearmanr(kind().predict(pool).score, -pool[program]).statistic > 0.9


def test_an_evaluation_on_a_counted_native_is_doubted():
    lysozyme = "KVFGRCELAAAMKRHGLDNYRGYSLGNWVCAAKFESNFNTQATNRNTDGSTDYGILQINSRWWCNDGRTP"
    pools = [replace(noisy_pool(3, 70), residues=Residues.single_chain(lysozyme)), noisy_pool()]
    (notice,) = doubts({"potential": Dfire()}, pools, targets=9, left_out=0)
    assert isinstance(notice, TrainedOnTarget) and "1 of the 2 pools" in notice.text
