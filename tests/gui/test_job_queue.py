import threading

from decoygui.gui.request import Status
from decoygui.jobs.job import Notice
from decoygui.problems import Problem
from tests.gui.using import wait_until


def until_cancelled(job):
    job.cancelled.wait()
    return "stale"


def test_work_runs_in_the_background_and_answers_on_the_window_thread(bench, finish):
    threads = {}

    def work(job):
        threads["work"] = threading.current_thread()
        job.publish(Notice("note"))

    bench.jobs.published.connect(lambda *_: threads.update(event=threading.current_thread()))
    bench.jobs.submit("Work", work, lambda _: threads.update(done=threading.current_thread()))
    finish(bench)
    assert threads["done"] is threads["event"] is threading.main_thread() is not threads["work"]


def test_a_newer_request_drops_the_answer_to_an_older_one(bench, finish):
    answers = []
    older = bench.jobs.submit("Old", until_cancelled, answers.append, topic="rank")
    wait_until(lambda: bench.jobs.running)
    bench.jobs.submit("New", lambda job: "fresh", answers.append, topic="rank")
    finish(bench)
    assert answers == ["fresh"]
    assert older.status is Status.CANCELLED


def test_work_builds_on_earlier_answers_and_the_user_goes_first(bench, finish):
    seen = []
    bench.jobs.submit(
        "Automatic", lambda job: ("automatic", len(seen)), seen.append, automatic=True
    )
    bench.jobs.submit("Asked", lambda job: ("asked", len(seen)), seen.append)
    finish(bench)
    assert seen == [("asked", 0), ("automatic", 1)]


def test_stop_keeps_the_answer(bench, finish):
    answers = []
    request = bench.jobs.submit("Train", lambda job: job.stopping.wait(), answers.append)
    wait_until(lambda: bench.jobs.running)
    bench.stop(request)
    finish(bench)
    assert answers == [True]


def test_a_failure_is_explained_and_the_queue_goes_on(bench, finish):
    def refuse(job):
        raise Problem("No good.")

    answers = []
    refused = bench.jobs.submit("Refused", refuse, answers.append)
    crashed = bench.jobs.submit("Crashed", lambda job: 1 / 0, answers.append)
    bench.jobs.submit("Fine", lambda job: 1, answers.append)
    finish(bench)
    assert (refused.problem, refused.details) == ("No good.", "")
    assert "ZeroDivisionError" in crashed.details
    assert answers == [1]


def test_a_flood_of_progress_costs_few_signals(bench, finish):
    def work(job):
        job.stage("Counting", 20_000)
        for _ in range(20_000):
            job.advance()

    signals = []
    bench.jobs.changed.connect(lambda: signals.append(1))
    request = bench.jobs.submit("Count", work, lambda _: None, command=["rank", "my decoys"])
    finish(bench)
    assert request.progress.done == 20_000
    assert len(signals) < 10 + 25 * request.seconds
    assert request.command == "decoygui rank 'my decoys'"
