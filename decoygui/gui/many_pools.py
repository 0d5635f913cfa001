"""Doing the same to one pool, or to the thousands that a design run has."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from decoygui.gui.open_pool import OpenPool
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job, Notice
from decoygui.jobs.passing import passing_over
from decoygui.problems import Problem
from decoygui.wording import counted

Answer = TypeVar("Answer")


class PoolsPassedOver(Notice):
    pass


def submit_for_each(
    bench: Workbench,
    entries: Sequence[OpenPool],
    verb: str,
    topic: str,
    work: Callable[[OpenPool, Job], Answer],
    done: Callable[[OpenPool, Answer], None],
    command: Sequence[str],
    together: Callable[[Job], None] = lambda _: None,
) -> None:
    """One job for them all, in which one pool's problem is its own.

    Where there are several, `together` comes before the `work` on each.
    """
    if len(entries) == 1:
        (entry,) = entries
        bench.jobs.submit(
            f"{verb} {entry.pool.name}",
            lambda job: work(entry, job),
            lambda answer: done(entry, answer),
            entry=entry,
            topic=topic,
            command=command,
        )
        return

    def work_on_all(job: Job) -> dict[OpenPool, Answer]:
        together(job)
        answers, problems = passing_over(Problem, work, entries, verb, job)
        if problems:
            text = f"{verb} passed over {counted(len(problems), 'pool')}. The first: {problems[0]}"
            job.publish(PoolsPassedOver(text))
        return answers

    def all_done(answers: dict[OpenPool, Answer]) -> None:
        with bench.state.in_one_step():
            for entry, answer in answers.items():
                done(entry, answer)

    title = f"{verb} {counted(len(entries), 'pool')}"
    bench.jobs.submit(title, work_on_all, all_done, topic=topic, command=command, replaces=False)
