from decoygui.gui.shell.tasks_dialog import TasksDialog
from decoygui.jobs.settings import TaskSettings


def test_later_jobs_go_to_the_scheduler_that_was_entered(window, bench, finish):
    window.menus.actions["Processes and Cluster"].trigger()
    dialog = window.findChild(TasksDialog)
    dialog.form.fields["scheduler"].setText(" tcp://127.0.0.1:0 ")
    dialog.form.fields["processes"].setText("0")
    dialog.accept()
    assert dialog.isVisible() and bench.jobs.tasks == TaskSettings()

    dialog.form.fields["processes"].clear()
    dialog.accept()
    seen = []
    bench.jobs.submit("Looking", lambda job: job.tasks, seen.append)
    finish(bench)
    assert seen == [TaskSettings("tcp://127.0.0.1:0")]
