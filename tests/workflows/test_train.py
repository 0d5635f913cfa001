import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from decoygui.embedding.history import Diverged, Epoch
from decoygui.embedding.preparation import Deviations
from decoygui.embedding.saving import open_model, save_model, saved_of
from decoygui.embedding.settings import TrainSettings
from decoygui.embedding.split import TooFewDecoys
from decoygui.io.saved import BadSavedFile, write_saved
from decoygui.jobs.job import Cancelled, Job
from decoygui.settings import BadSetting
from decoygui.workflows.projects import open_project, save_project
from decoygui.workflows.train import LearnedNothing, apply_embedding, train
from tests.hinges import LENGTH, two_hinge_pool, with_gaps
from tests.pools import pool_of

POOL = two_hinge_pool()


@pytest.fixture(scope="module")
def events():
    return []


@pytest.fixture(scope="module")
def training(events):
    return train(POOL, job=Job(events.append))


def job_that_sets(flag, at_epoch):
    def listen(event):
        if isinstance(event, Epoch) and event.number == at_epoch:
            getattr(job, flag).set()

    job = Job(listen)
    return job


def test_the_default_model_follows_a_curved_surface_that_pca_cannot(training):
    assert training.test_mse < 0.5 * training.pca_test_mse


def test_the_test_error_is_the_mean_over_the_test_decoys(training):
    pool = training.pool
    assert pool["reconstruction_error"][pool["split"] == "test"].mean() == pytest.approx(
        training.test_mse, rel=1e-4
    )
    local = pool.residue_columns["reconstruction_error"].values
    np.testing.assert_allclose(local.mean(axis=1), pool["reconstruction_error"], rtol=1e-4)


def test_the_best_epochs_weights_are_kept(training):
    errors = training.pool["reconstruction_error"][training.pool["split"] == "validation"]
    best = min(epoch.validation_mse for epoch in training.history)
    assert errors.mean() == pytest.approx(best, rel=1e-2)


def test_epochs_are_published_with_the_moving_landscape(training, events):
    epochs = [event for event in events if isinstance(event, Epoch)]
    assert [epoch.number for epoch in epochs] == list(range(1, len(training.history) + 1))
    assert epochs[0].codes.shape == (len(epochs[0].rows), 2)


def test_the_recipe_changes_neither_the_split_nor_pca(training):
    paper = train(POOL, TrainSettings(recipe="paper", epochs=2))
    assert (paper.pool["split"] == training.pool["split"]).all()
    assert paper.pca_test_mse == training.pca_test_mse


def test_refining_never_raises_a_decoys_error(training):
    model = replace(training.model)
    vars(model).update(
        vars(training.model), learned_=replace(training.model.learned_, landmarks=None)
    )
    plain = apply_embedding(POOL, model)["reconstruction_error"]
    assert (training.pool["reconstruction_error"] <= plain + 1e-4).all()
    assert training.pool["reconstruction_error"].mean() < plain.mean()


def test_stopping_keeps_the_model_so_far():
    stopped = train(POOL, job=job_that_sets("stopping", 4))
    assert len(stopped.history) == 4
    assert stopped.test_mse < stopped.pca_test_mse


def test_cancelling_ends_the_training():
    with pytest.raises(Cancelled):
        train(POOL, job=job_that_sets("cancelled", 1))


@pytest.mark.parametrize("recipe", ["tuned", "paper"])
def test_divergence_is_named(recipe):
    with pytest.raises(Diverged):
        train(POOL, TrainSettings(recipe=recipe, learning_rate=10, epochs=3, seed=4))


def test_a_code_whose_units_all_died_is_reported(training, events):
    heard = []
    train(POOL, TrainSettings(recipe="paper", epochs=2, seed=0), Job(heard.append))
    assert any(isinstance(event, LearnedNothing) for event in heard)
    assert not any(isinstance(event, LearnedNothing) for event in events)


def test_small_pools_and_contradictory_settings_are_refused():
    with pytest.raises(TooFewDecoys):
        train(two_hinge_pool(9))
    with pytest.raises(BadSetting):
        train(POOL, TrainSettings(architecture="orthogonal", tying="tied"))


def test_twenty_decoys_are_enough():
    small = train(two_hinge_pool(20))
    assert small.test_mse < small.pca_test_mse


def test_decoys_that_are_all_alike_have_no_error():
    assert train(pool_of(np.tile(POOL.ca[0], (20, 1, 1))), TrainSettings(epochs=1)).test_mse < 1e-6


def test_a_variational_model_with_dropout_learns_and_repeats():
    settings = TrainSettings(architecture="variational", dropout=0.05, widths=(64,), epochs=8)
    first, again = train(POOL, settings), train(POOL, settings)
    assert first.test_mse == again.test_mse < 0.8 * first.pca_test_mse


def test_missing_residues_count_in_no_loss_or_error(training):
    pool, model = with_gaps(POOL), replace(training.model, epochs=2)
    result = train(pool, model)
    assert (
        np.isnan(result.pool.residue_columns["reconstruction_error"].values) == ~pool.mask
    ).all()

    prepared = model.prepare(pool, Job())
    values = np.where(prepared.deviations.present, prepared.deviations.values, np.float32(999))
    model.fit_prepared(replace(prepared, deviations=Deviations(values, pool.mask)), Job())
    np.testing.assert_array_equal(model.learned_.weights, result.model.learned_.weights)


def test_a_saved_model_gives_the_same_columns(training, tmp_path):
    save_model(training.model, tmp_path / "model")
    pool = apply_embedding(POOL, open_model(tmp_path / "model"))
    np.testing.assert_array_equal(
        pool["reconstruction_error"], training.pool["reconstruction_error"]
    )
    np.testing.assert_array_equal(pool.embeddings["pca"], training.pool.embeddings["pca"])


def test_a_saved_model_with_the_wrong_weights_is_refused(training, tmp_path):
    saved = saved_of(training.model)
    write_saved(replace(saved, arrays={**saved.arrays, "weights": np.zeros(3)}), tmp_path / "model")
    with pytest.raises(BadSavedFile):
        open_model(tmp_path / "model")


def test_errors_land_on_the_residues_of_a_shorter_pool(training):
    shorter = apply_embedding(POOL.take_residues(np.arange(3, LENGTH)), training.model)
    ours = shorter.residue_columns["reconstruction_error"].values
    assert ours.shape == (len(POOL), LENGTH - 3)
    assert np.isfinite(ours).all()


def test_later_trainings_compile_nothing_whatever_the_pools_size(training):
    from decoygui.embedding.networks.steps import compiled_steps

    steps = compiled_steps(training.model.learned_.layout.graph(), 0.0)
    traced = steps.experimental_get_tracing_count()
    train(two_hinge_pool(333, seed=2), TrainSettings(epochs=1, seed=3, decoder="leaky-relu"))
    assert steps.experimental_get_tracing_count() == traced


def test_with_a_worker_tensorflow_stays_out_of_this_process_and_off_the_terminal(pytestconfig):
    script = """
import sys
from decoygui.embedding.autoencoder import warm_up
from decoygui.embedding.settings import TrainSettings
from decoygui.jobs.job import Job
from decoygui.jobs.worker import Worker
from decoygui.workflows.train import train
from tests.hinges import two_hinge_pool

with Worker(warm_up) as worker:
    settings = TrainSettings(architecture="vanilla", recipe="paper", epochs=1)
    train(two_hinge_pool(20), settings, Job(worker=worker))
print("tensorflow" in sys.modules or "keras" in sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=pytestconfig.rootpath
    )
    assert (done.stdout, done.stderr) == ("False\n", "")


def test_a_project_keeps_the_model_and_its_test_errors(training, tmp_path):
    save_project(training.pool, tmp_path / "trained.decoyproj")
    makers = open_project(tmp_path / "trained.decoyproj").pools[0].makers
    assert makers["test errors"] == [training.test_mse, training.pca_test_mse]
    np.testing.assert_array_equal(
        makers["autoencoder"].learned_.weights, training.model.learned_.weights
    )


def test_a_pool_of_near_copies_is_not_taken_for_a_divergence():
    shifts = np.random.default_rng(0).normal(size=(25, 1, 3))
    training = train(pool_of(POOL.ca[0] + shifts), TrainSettings(recipe="paper", epochs=2))
    assert training.test_mse < 1e-3
