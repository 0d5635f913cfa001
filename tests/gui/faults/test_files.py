"""Full disks, sources that change, other scripts and other locales."""

import csv
import errno
import os
import shlex
import shutil

import pytest
from PySide6.QtCore import QLocale

from decoygui.gui import exporting, inputs
from decoygui.gui.projects.autosave import Autosave
from decoygui.reports.formats import ExportSettings
from decoygui.workflows.load import load
from decoygui.workflows.projects import recover
from tests.faults.machine import disk_with_room_for
from tests.gui.using import answering, cells, drop, panel, pick, press, write_models

FULL = os.strerror(errno.EFBIG)


def full_disk():
    return disk_with_room_for(100)


def export(window, path, settings=None):
    exporting.export(window.bench, exporting.every_row(window.bench.state.pools), path, settings)
    window.bench.finish()


def save(window, *answers):
    with answering(*answers):
        press(window, "Ctrl+S")
    window.bench.finish()


def test_a_save_to_a_full_disk_keeps_the_old_file_and_the_work(window, entry, out):
    save(window, path := out / "work.decoyproj")
    before = path.read_bytes()
    window.bench.state.write_note({entry: entry.pool["rank"].argsort()[-1:]}, "late")
    with full_disk():
        save(window)
    assert FULL in window.banner.label.text() and window.projects.title.endswith("*")
    assert list(out.iterdir()) == [path] and path.read_bytes() == before
    save(window)
    assert "late" in load(path)["note"] and not window.banner.isVisible()


@pytest.mark.parametrize("name", ["ranking.csv", "ranking.xlsx"])
def test_an_export_to_a_full_disk_does_not_count_as_saving_the_marks(window, entry, out, name):
    (path := out / name).write_text("older")
    with full_disk():
        export(window, path)
    assert FULL in window.banner.label.text() and name in window.banner.label.text()
    assert list(out.iterdir()) == [path] and path.read_text() == "older"
    assert window.projects.unsaved.anything()


@pytest.mark.parametrize("name", ["landscape.png", "landscape.svg"])
def test_a_picture_on_a_full_disk_replaces_nothing(ranked, out, name, monkeypatch):
    said = []
    monkeypatch.setattr("decoygui.gui.pictures.ask", lambda _, text, __: said.append(text))
    with answering(out / name), full_disk():
        press(ranked, "Ctrl+Shift+P")
    assert FULL in said[0] and not list(out.iterdir())


def test_autosave_goes_on_once_there_is_room_again(window, entry, tmp_path):
    autosave = Autosave(window, tmp_path / "recovery")
    with full_disk():
        autosave.write()
        autosave.queue.wait()
    assert FULL in window.banner.label.text()
    autosave.write()
    autosave.queue.wait()
    (journal,) = tmp_path.glob("recovery/*/")
    assert "flagged" in recover(journal).pools[0]["flag"] and not window.banner.isVisible()
    autosave.close()


def test_autosave_finds_another_place_than_a_read_only_home(window, entry, tmp_path, monkeypatch):
    (tmp_path / "home").touch()
    monkeypatch.setattr(
        "decoygui.gui.projects.autosave.user_state_path", (tmp_path / "home").joinpath
    )
    monkeypatch.setattr("decoygui.gui.projects.autosave.cache_folder", lambda: tmp_path / "spare")
    autosave = Autosave(window)
    autosave.write()
    autosave.queue.wait()
    assert any(tmp_path.glob("spare/recovery/*/*.autosave")) and not window.banner.isVisible()
    autosave.close()


@pytest.mark.parametrize("harm", [shutil.rmtree, lambda folder: write_models(folder, range(12), 9)])
def test_sources_that_vanish_or_change_are_named_and_the_work_is_saved(
    window, entry, folder, out, harm
):
    harm(folder)
    ranks = entry.pool["rank"]
    pick(window.toolbar.rank_by, "Local")
    window.bench.finish()
    assert ".pdb" in panel(window, "Ranking").problem.text()
    assert entry.pool["rank"] is ranks and window.toolbar.rank_by.currentText() == "Auto"

    export(window, f"{out}/models/", ExportSettings(choose="flagged"))
    assert "model_3.pdb" in window.banner.label.text() and not list(out.iterdir())
    for title in window.workspace.slots:
        panel(window, title)
    window.bench.finish()
    export(window, out / "ranking.csv")
    save(window, out / "work.decoyproj")
    assert "добре" in (out / "ranking.csv").read_text(encoding="utf-8")
    assert "flagged" in load(out / "work.decoyproj")["flag"]


def test_spaces_and_other_scripts_reach_the_title_the_log_and_the_recent_inputs(
    window, entry, folder, out
):
    save(window, path := out / "робота 1.decoyproj")
    assert window.windowTitle() == f"{folder.name} – {path.name} – decoygui"
    last = shlex.split(panel(window, "Log").text.toPlainText().splitlines()[-1])
    assert (last[2], last[-1]) == (str(folder), str(path))
    window.bench.preferences.sync()
    assert inputs.recent_inputs(window.bench) == [[path], [folder]]


def test_a_name_that_is_not_unicode_is_shown_and_exported(window, tmp_path):
    write_models(tmp_path / "run", range(3))
    (tmp_path / "run" / "model_0.pdb").rename(tmp_path / "run" / os.fsdecode(b"mod\xe8le.pdb"))
    drop(window, tmp_path / "run")
    window.bench.finish()
    export(window, tmp_path / "ranking.csv")
    save(window, tmp_path / "work.decoyproj")
    assert len(cells(panel(window, "Ranking").table, "model")) == 3
    assert not window.banner.isVisible()


@pytest.fixture
def german():
    QLocale.setDefault(QLocale("de_DE"))
    yield
    QLocale.setDefault(QLocale.system())


def test_a_decimal_comma_is_read_and_a_point_is_written(german, window, entry, out):
    panel(window, "Model").form.fields["dropout"].setText("0,25")
    assert window.bench.model_settings.dropout == 0.25

    for typed in ("0,3", "0.4"):
        with answering(typed):
            pick(window.toolbar.rank_by, "Auto, with another threshold…")
        window.bench.finish()
        assert entry.method == f"auto:{typed.replace(',', '.')}"

    export(window, out / "ranking.csv")
    with (out / "ranking.csv").open(encoding="utf-8") as file:
        scores = [float(row["score"]) for row in csv.DictReader(file)]
    assert scores == pytest.approx(sorted(entry.pool["score"], reverse=True), abs=1e-4)
