import threading

from PySide6.QtWidgets import QDockWidget, QTextBrowser

from decoygui.gui.request import Status
from decoygui.gui.self_test import check_window
from decoygui.gui.shell.window import MainWindow
from decoygui.gui.theme import DARK, colours
from decoygui.jobs import compiling
from decoygui.problems import Problem
from tests.gui.using import LEFT, answering, drop, panel, press, settle, wait_until


def test_a_drop_is_trained_on_drawn_and_exported(keras_bench, show, decoy_folder, tmp_path):
    keras_bench.model_settings.epochs = 3
    window = show(MainWindow(keras_bench), (1366, 720))
    drop(window, decoy_folder)
    steps = []
    check_window(window, tmp_path, steps.append)
    assert steps[-1] == "export"
    assert panel(window, "Landscape").space.currentText() == "autoencoder"
    assert "reconstruction_error" in (tmp_path / "ranking.csv").read_text()
    # Every panel has now been built, and together they must fit a small laptop.
    assert window.minimumSizeHint().width() <= 1366
    assert window.minimumSizeHint().height() <= 700


def test_every_disabled_action_says_why(window):
    disabled = [each for each in window.menus.actions.values() if not each.isEnabled()]
    assert len(disabled) > 10
    assert all(each.statusTip().endswith(".") for each in disabled)


def test_no_two_actions_share_a_shortcut(window):
    keys = [each.shortcut().toString() for each in window.menus.actions.values()]
    assert len(set(filter(None, keys))) == len(list(filter(None, keys)))


def test_the_status_bar_shows_a_job_and_cancels_it(qtbot, ranked, finish):
    def count(job):
        job.stage("Counting", 1000)
        job.advance(250)
        job.cancelled.wait()

    request = ranked.bench.jobs.submit("A long count", count, print)
    wait_until(lambda: "Counting, 250 of 1,000" in ranked.status.stage.text())
    assert panel(ranked, "Jobs").rows[request].controls.cancel.isVisible()
    qtbot.mouseClick(ranked.status.controls.cancel, LEFT)
    finish(ranked.bench)
    assert request.status is Status.CANCELLED
    assert not ranked.status.controls.cancel.isVisible()


def test_compiling_is_shown_in_place_of_the_stage_that_waits_for_it(window):
    compiled = threading.Event()

    def load(job):
        job.stage("Reading", 10)
        compiling.kernel_started()
        compiled.wait()
        compiling.kernel_ended()
        job.cancelled.wait()

    window.bench.jobs.submit("Opening", load, print)
    wait_until(lambda: "Compiling" in window.status.stage.text())
    compiled.set()
    wait_until(lambda: "Reading" in window.status.stage.text())
    assert window.status.controls.bar.maximum() > 0


def test_an_automatic_job_gives_way_and_starts_again(bench, finish):
    order, began = [], threading.Event()

    def train(job):
        began.set()
        if not order:
            job.cancelled.wait()
        return "trained"

    bench.jobs.submit("Training", train, order.append, automatic=True)
    wait_until(began.is_set)
    bench.jobs.submit("Ranking", lambda job: "ranked", order.append)
    finish(bench)
    assert order == ["ranked", "trained"]


def test_a_problem_appears_in_its_panel_or_else_in_the_banner(ranked, finish):
    def refuse(job):
        raise Problem("No <b>good</b>.")

    for title, in_banner in (("Ranking", False), ("Log", True)):
        panel(ranked, title)
        ranked.bench.jobs.submit("Ranking", refuse, print, topic="rank")
        finish(ranked.bench)
        assert ranked.banner.isVisible() == in_banner
    assert panel(ranked, "Ranking").problem.text() == "No <b>good</b>."


def test_theme_and_layout_are_remembered_and_the_layout_resets(ranked, show):
    ranked.menus.actions["Dark"].trigger()
    ranked.findChild(QDockWidget, "Model").close()
    ranked.close()
    again = show(MainWindow(ranked.bench), (1366, 720))
    settle()
    assert colours() is DARK
    assert again.workspace.docks["Pools"].isVisible()
    assert not again.workspace.docks["Model"].isVisible()
    again.menus.actions["Reset Layout"].trigger()
    assert again.workspace.docks["Model"].isVisible()


def test_a_dock_keeps_its_width_when_its_tabs_change(ranked):
    width = ranked.workspace.centralWidget().width()
    for title in ("Walk", "Structure"):
        panel(ranked, title)
        ranked.bench.finish()
        assert ranked.workspace.centralWidget().width() == width


def test_the_plot_in_view_is_saved_from_the_keyboard(ranked, tmp_path):
    with answering(tmp_path / "landscape.svg"):
        press(ranked, "Ctrl+Shift+P")
    assert "pca, axis 1" in (tmp_path / "landscape.svg").read_text()


def test_help_lists_the_shortcuts(window):
    press(window, "F1")
    assert "Ctrl+E" in window.findChild(QTextBrowser).toPlainText()
