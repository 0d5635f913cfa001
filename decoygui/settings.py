"""A setting is declared once. Its form field, command-line option and saved JSON all follow.

Modules that declare settings import only the standard library, so that ``--help`` stays quick.
"""

from dataclasses import dataclass, field, fields
from typing import Any, Self, TypeVar

from decoygui.problems import Problem

Value = TypeVar("Value")


class BadSetting(Problem):
    pass


@dataclass(frozen=True)
class Setting:
    """What there is to know about one field of a `Settings` class."""

    name: str
    default: Any  # None where the program chooses
    kind: type  # bool, int, float, str, or tuple for a list of integers
    help: str
    unit: str
    minimum: float | None
    maximum: float | None
    choices: tuple[str, ...]
    advanced: bool

    def check(self, value: Any) -> None:
        if value is None and self.default is None:
            return
        if self.choices and value not in self.choices:
            raise BadSetting(f"{self.name} is {value!r}; choose from {', '.join(self.choices)}.")
        for number in value if self.kind is tuple else [value]:
            if self.minimum is not None and not number >= self.minimum:
                raise BadSetting(f"{self.name} is {value}; it must be at least {self.minimum}.")
            if self.maximum is not None and not number <= self.maximum:
                raise BadSetting(f"{self.name} is {value}; it must be at most {self.maximum}.")


def setting(
    default: Value,
    help: str,
    *,
    kind: type | None = None,
    unit: str = "",
    minimum: float | None = None,
    maximum: float | None = None,
    choices: tuple[str, ...] = (),
    advanced: bool = False,
) -> Value:
    """Declare a field. Give its `kind` where the default is None."""
    facts = (kind or type(default), help, unit, minimum, maximum, choices, advanced)
    return field(default=default, metadata={"setting": facts})


@dataclass
class Settings:
    """Embedders and scorers inherit from their settings, which gives scikit-learn's conventions."""

    @classmethod
    def declared(cls) -> list[Setting]:
        return [
            Setting(each.name, each.default, *each.metadata["setting"])
            for each in fields(cls)
            if "setting" in each.metadata
        ]

    def check(self) -> None:
        for each in self.declared():
            each.check(getattr(self, each.name))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in self.declared()}

    def set_params(self, **params: Any) -> Self:
        """Also takes settings as JSON holds them, with lists for tuples."""
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise BadSetting(f"There is no setting {name!r}; choose from {', '.join(known)}.")
            setattr(self, name, tuple(value) if isinstance(value, list) else value)
        return self
