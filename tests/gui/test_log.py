import shlex

import click
from PySide6.QtCore import QTimer

from decoygui.cli.main import main
from decoygui.gui import exporting, inputs
from decoygui.gui.dialogs import SettingsDialog
from decoygui.jobs.settings import TaskSettings
from tests.faults.machine import run
from tests.gui.using import NATIVE, answering, drop, panel, press

SCHEDULER = "tcp://127.0.0.1:0"  # one pool is ranked here, so nothing connects to it


def test_every_logged_command_is_one_that_the_command_line_takes(window, decoy_folder, tmp_path):
    bench = window.bench
    with answering(f" {SCHEDULER} "):
        window.menus.actions["Processes and Cluster"].trigger()
    drop(window, decoy_folder)
    bench.finish()
    inputs.set_native(bench, bench.state.current, NATIVE)
    inputs.select_residues(bench, bench.state.current, "5-60")
    panel(window, "Model").make.click()
    bench.finish()
    press(window, "B")
    exporting.export(bench, exporting.every_row(bench.state.pools), tmp_path / "ranking.csv")
    exporting.export_codes(bench, bench.state.current, "pca", tmp_path / "codes.csv")
    exporting.export_residues(bench, exporting.every_row(bench.state.pools), tmp_path / "each.csv")
    with answering(tmp_path / "work.decoyproj"):
        press(window, "Ctrl+S")
    bench.finish()

    names = set()
    for line in panel(window, "Log").text.toPlainText().splitlines():
        if words := shlex.split(line, comments=True):
            command = main.get_command(click.Context(main), words[1])
            given = command.make_context(words[1], words[2:]).params
            assert given.get("scheduler", SCHEDULER) == SCHEDULER
            names.add(words[1])
    assert names == {"inspect", "embed", "rank", "cluster", "compare"}


def test_the_logged_command_writes_the_same_walk(window, decoy_folder, tmp_path):
    drop(window, decoy_folder)
    window.bench.finish()
    walk = panel(window, "Walk")
    walk.kind.setCurrentText("decode")
    walk.along.setCurrentText("a line")
    walk.start.setText("-3, 1.5")
    walk.end.setText("4, 0")
    window.bench.finish()
    with answering(path := tmp_path / "walk.pdb"):
        walk.export.click()
    window.bench.finish()
    from_the_window = path.rename(tmp_path / "first.pdb")
    assert run(window.bench.history[-1].command.removeprefix("decoygui")).exit_code == 0
    assert path.read_text() == from_the_window.read_text()


def test_later_jobs_run_as_was_entered_and_a_bad_entry_is_not_taken(window):
    def enter():
        dialog = window.findChild(SettingsDialog)
        for text in ("0", "3"):
            dialog.form.fields["processes"].setText(text)
            dialog.accept()
            seen.append(dialog.isVisible())

    seen = []
    QTimer.singleShot(0, enter)
    window.menus.actions["Processes and Cluster"].trigger()
    window.bench.jobs.submit("Looking", lambda job: job.tasks, seen.append)
    window.bench.finish()
    assert seen == [True, False, TaskSettings(processes=3)]
