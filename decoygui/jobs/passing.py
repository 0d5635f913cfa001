"""Going on past the pools, or other items, for which a step fails."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from decoygui.jobs.job import Job
from decoygui.jobs.quiet import Quiet
from decoygui.problems import Problem

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def passing_over(
    kind: type[Problem],
    work: Callable[[Item, Job], Answer],
    items: Sequence[Item],
    stage: str,
    job: Job,
) -> tuple[dict[Item, Answer], list[Problem]]:
    """The answers, and the problems of this `kind`. If all fail, the first is raised."""
    answers, problems = {}, []
    job.stage(stage, len(items))
    for item in items:
        try:
            answers[item] = work(item, Quiet(job))
        except kind as problem:
            problems.append(problem)
        job.advance()
    if problems and not answers:
        raise problems[0]
    return answers, problems
