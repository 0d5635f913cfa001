"""The command lines that the log shows."""

import shlex
from collections.abc import Sequence
from typing import Any

from decoygui.jobs.settings import TaskSettings
from decoygui.settings import Settings

_SPREAD = ("rank", "search", "evaluate")  # the commands that take the options of `TaskSettings`
SAVED_MODEL = ("--embedding", "SAVED_MODEL")


def command_line(words: Sequence[object], tasks: TaskSettings) -> str:
    """For a shell, from the words after ``decoygui``. No words give no line."""
    if not words:
        return ""
    where = options_for(tasks) if words[0] in _SPREAD else []
    return shlex.join(["decoygui", *map(str, words), *where])


def options_for(settings: Settings) -> list[str]:
    """The command-line options that differ from the defaults."""
    words = []
    for each in settings.declared():
        value, name = getattr(settings, each.name), each.name.replace("_", "-")
        if value != each.default and each.kind is bool:
            words.append(f"--{name}" if value else f"--no-{name}")
        elif value != each.default:
            words += [f"--{name}", as_text(value)]
    return words


def map_options(space: str) -> list[str]:
    """For a map that the window has. Its autoencoder has to be saved first."""
    return ["--map", space, *(SAVED_MODEL if space == "autoencoder" else [])]


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
