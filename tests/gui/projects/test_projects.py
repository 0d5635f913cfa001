import shutil
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QLockFile

from decoygui.gui import inputs
from decoygui.gui.open_pool import Flag
from decoygui.gui.projects.autosave import Autosave
from decoygui.gui.shell.window import MainWindow
from decoygui.gui.workbench import Workbench
from decoygui.io import output
from decoygui.workflows import projects
from decoygui.workflows.load import load
from tests.gui.using import answering, drop, made_up_pool, panel, pick, press, wait_until

FIRST_VERSION = Path(__file__).parents[2] / "io" / "project" / "version_1.decoyproj"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.decoyproj"


@pytest.fixture
def second(show):
    bench = Workbench()
    bench.trains_by_itself = False
    yield show(MainWindow(bench), (1366, 720))
    bench.close()


@pytest.fixture
def autosaving(tmp_path):
    made = []

    def autosaving(window):
        made.append(Autosave(window, tmp_path / "recovery"))
        return made[-1]

    yield autosaving
    for each in made:
        each.close()


def note(window, row, text):
    state = window.bench.state
    state.write_note({state.current: np.array([row])}, text)


def save_as(window, path):
    with answering(path):
        window.menus.actions["Save Project As"].trigger()
    window.bench.finish()


def open_in(window, path):
    drop(window, path)
    window.bench.finish()
    return window.bench.state.current


def crash(autosave):
    """The journal stays, and the lock goes, as when the process dies."""
    autosave.write()
    autosave.queue.wait()
    autosave._own.lock.unlock()


def test_a_project_brings_back_marks_and_views_and_computes_nothing(ranked, second, path):
    state = ranked.bench.state
    state.flag({state.current: np.array([3])}, Flag.REJECTED)
    note(ranked, 4, "<b>kink</b>")
    state.select([4, 5, 6, 11], 5)
    state.isolate()
    pick(panel(ranked, "Landscape").colour_by, "energy")
    ranking = panel(ranked, "Ranking")
    ranking.add_range("energy")
    ranking.editors[0].high.setText("2")
    ranking.table.rows.sorted_by = ("energy", True)
    with answering(path):
        press(ranked, "Ctrl+S")
    ranked.bench.finish()
    assert ranked.windowTitle() == "target – work.decoyproj – decoygui"

    entry = open_in(second, path)
    assert (entry.flags[3], entry.notes[4], entry.row) == (Flag.REJECTED, "<b>kink</b>", 5)
    assert np.flatnonzero(entry.visible).tolist() == [4, 5, 11]
    assert entry.pool.columns.keys() == state.pool.columns.keys()
    assert panel(second, "Landscape").colour_by.currentText() == "energy"
    assert panel(second, "Ranking").table.rows.sorted_by == ("energy", True)
    assert [each.topic for each in second.bench.history] == ["open"]
    assert inputs.recent_inputs(second.bench) == [[path]]
    assert second.close()


def test_the_first_format_opens_with_its_models(window, path, tmp_path, monkeypatch):
    monkeypatch.setattr("decoygui.gui.projects.restoring.cache_folder", lambda: tmp_path)
    project = projects.open_project(FIRST_VERSION)
    # Placing the native would import Keras.
    projects.save_project(replace(project, pools=[replace(project.pools[0], native=None)]), path)
    entry = open_in(window, path)
    assert entry.training.test_mse > 0 and entry.training.model.seed == 7
    assert entry.embedders.keys() == {"autoencoder", "pca", "isomap", "tsne"}
    assert window.bench.scorers == [entry.method] and Path(entry.method).is_file()
    assert window.bench.state.filter.text == "model"
    assert not window.projects.unsaved.anything()


def test_a_folder_is_saved_off_this_thread_and_opens_without_it(
    window, decoy_folder, path, tmp_path, monkeypatch
):
    threads, save = [], projects.save_project
    monkeypatch.setattr(
        projects, "save_project", lambda *a: (threads.append(threading.current_thread()), save(*a))
    )
    entry = open_in(window, folder := shutil.copytree(decoy_folder, tmp_path / "decoys"))
    inputs.select_residues(window.bench, entry, "5-40")
    window.bench.finish()
    save_as(window, path)
    press(window, "Ctrl+N")
    assert window.windowTitle() == "decoygui" and threads != [threading.main_thread()]
    shutil.rmtree(folder)

    opened = open_in(window, path)
    np.testing.assert_array_equal(opened.pool["score"], entry.pool["score"])
    assert len(window.bench.state.skipped) == 1
    inputs.select_residues(window.bench, opened, "")
    window.bench.finish()
    assert len(opened.pool.residues) == 76 and "rank" in opened.pool.columns
    assert window.projects.title == "work.decoyproj*"


def test_unsaved_work_is_never_dropped_without_a_question(ranked, path, tmp_path):
    projects.save_project(made_up_pool(name="other"), other := tmp_path / "other.decoyproj")
    note(ranked, 0, "mine")
    for keys in ("Ctrl+W", "Ctrl+N"):
        with answering("Cancel"):
            press(ranked, keys)
    with answering("Cancel"):
        assert open_in(ranked, other).pool.name == "target"
    with answering("Save", other / "inside.decoyproj"):
        assert not ranked.close()
    assert ranked.banner.isVisible()
    with answering("Save", path):
        assert open_in(ranked, other).pool.name == "other"
    assert load(path)["note"][0] == "mine"


def test_opening_the_open_project_shows_what_was_just_saved(ranked, path):
    save_as(ranked, path)
    note(ranked, 0, "late")
    with answering("Save"):
        assert open_in(ranked, path).notes[0] == "late"


def test_a_damaged_project_leaves_the_window_as_it_was(ranked, path):
    path.write_bytes(b"PK")
    assert open_in(ranked, path).pool.name == "target"
    assert "damaged" in ranked.banner.label.text()


def test_two_windows_on_one_project_lose_nothing(ranked, second, path):
    save_as(ranked, path)
    open_in(second, path)
    for window, text in ((second, "second"), (ranked, "first")):
        note(window, 0, text)
        window.projects.save()
        window.bench.finish()
    assert "Another window" in ranked.banner.label.text()
    with answering("Save", other := path.with_stem("other")):
        assert ranked.close()
    assert (load(path)["note"][0], load(other)["note"][0]) == ("second", "first")


def test_of_two_saves_in_the_same_instant_one_is_refused(ranked, second, path, monkeypatch):
    save_as(ranked, path)
    open_in(second, path)
    both_written, sync = threading.Barrier(2), output._sync

    def sync_together(draft, mode):
        sync(draft, mode)
        if draft.is_file():
            both_written.wait()

    monkeypatch.setattr(output, "_sync", sync_together)
    windows = {"first": ranked, "second": second}
    for text, window in windows.items():
        note(window, 0, text)
        window.projects.save()
    for window in windows.values():
        window.bench.finish()
    assert not windows.pop(load(path)["note"][0]).projects.unsaved.anything()
    (refused,) = windows.values()
    assert "Another window" in refused.banner.label.text() and refused.projects.unsaved.anything()


def test_work_is_recovered_after_a_crash_and_saves_to_its_project(
    ranked, second, autosaving, path, tmp_path
):
    first, next_start = autosaving(ranked), autosaving(second)
    save_as(ranked, path)
    note(ranked, 2, "unsaved")
    first.write()
    first.queue.wait()
    with answering():
        assert not next_start.offer_recovery()  # its window is alive
    crash(first)
    with answering("Cancel"):
        assert not next_start.offer_recovery()
    with answering("Open"):
        assert next_start.offer_recovery()
    second.bench.finish()
    next_start.queue.wait()
    assert second.projects.title == "work.decoyproj*"
    (lock,) = (tmp_path / "recovery").glob("*.lock")
    assert not QLockFile(str(lock)).tryLock(0) and len(list(lock.parent.iterdir())) == 2

    second.projects.save()
    second.bench.finish()
    next_start.queue.wait()
    assert load(path)["note"][2] == "unsaved"
    assert not list(lock.parent.iterdir())


def test_a_change_is_autosaved_by_itself_and_can_be_discarded(ranked, second, autosaving, tmp_path):
    autosave = autosaving(ranked)
    note(ranked, 2, "unsaved")
    wait_until(lambda: any(tmp_path.glob("recovery/*/*.autosave")))
    crash(autosave)
    with answering("Discard"):
        assert not autosaving(second).offer_recovery()
    assert not list((tmp_path / "recovery").iterdir())


def test_a_failed_autosave_is_reported(ranked, autosaving, tmp_path):
    (tmp_path / "recovery").touch()
    note(ranked, 2, "unsaved")
    crash(autosaving(ranked))
    assert "Autosave failed" in ranked.banner.label.text()
