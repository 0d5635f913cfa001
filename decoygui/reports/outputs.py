"""Writing several files from one result."""

from collections.abc import Callable, Sequence

from decoygui.problems import Problem


def write_each(writes: Sequence[Callable[[], None]]) -> None:
    """One that fails does not stop the others, which may be all that is kept of a long job."""
    problems = []
    for write in writes:
        try:
            write()
        except Problem as problem:
            problems.append(problem)
    if problems:
        others = ["The rest was written."] if len(problems) < len(writes) else []
        raise type(problems[0])("\n".join([*map(str, problems), *others])) from problems[0]
