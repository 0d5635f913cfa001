"""``--method``. A wrong name is refused before anything is loaded."""

from pathlib import Path
from typing import Any

import click

from decoygui.scoring.methods import METHODS, UnknownMethod, scorer_for


class Method(click.ParamType[str]):
    """A method's own name may be in any letter case, as the papers write DFIRE and DL-Pro."""

    name = "name"

    def __init__(self, or_trainable: bool = False) -> None:
        self._or_trainable = or_trainable

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from decoygui.scoring.trainable import is_trainable

        method = str(value) if Path(value).is_file() else in_lower_case(value)
        try:
            if not (self._or_trainable and is_trainable(method)):
                scorer_for(method)
        except UnknownMethod as problem:
            untrained = f"{method} must be trained first. Give the file that `decoygui fit` saves."
            self.fail(untrained if is_trainable(method) else str(problem), param, ctx)
        return method


def in_lower_case(method: str) -> str:
    from decoygui.scoring.trainable import TRAINABLE

    name, colon, rest = method.partition(":")
    is_ours = name.lower() in (*METHODS, *TRAINABLE, "column")
    return name.lower() + colon + rest if is_ours else method
